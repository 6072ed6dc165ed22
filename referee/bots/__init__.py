"""Loads and calls a bot's code. The same modules serve inside the sandbox and in-process."""
