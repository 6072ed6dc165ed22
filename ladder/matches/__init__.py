"""Stored matches and their records."""
