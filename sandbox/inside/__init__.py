"""The code that runs in a fork server and in its children."""
