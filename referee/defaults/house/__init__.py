"""House bots that can play any game."""
