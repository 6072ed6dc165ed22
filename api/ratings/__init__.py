"""Leaderboards and head-to-head results."""
