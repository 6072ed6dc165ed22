"""Private runs of a bot for its author."""
