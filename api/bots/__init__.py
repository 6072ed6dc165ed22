"""Uploading a bot, and a bot's pages."""
