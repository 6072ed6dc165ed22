"""The files that a game gets when its folder has none of its own."""
