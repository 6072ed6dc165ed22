"""The games that the service has run, and whether their rules are still the same."""
