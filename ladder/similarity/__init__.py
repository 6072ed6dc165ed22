"""Pairs of entries whose code is alike, as leads for a person to judge."""
