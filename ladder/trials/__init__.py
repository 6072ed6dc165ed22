"""Private runs of a bot for its author: a draft, or a recorded game again for its messages."""
