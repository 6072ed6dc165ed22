"""The admin's page and the metrics."""
