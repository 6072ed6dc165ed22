"""Pairs of entries whose code is alike, for a contest's staff."""
