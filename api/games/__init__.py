"""The home page and each game's pages."""
