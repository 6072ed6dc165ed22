"""The languages that bots are written in."""
