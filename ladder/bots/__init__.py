"""Uploaded bots and their versions."""
