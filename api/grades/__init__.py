"""Baselines and grades."""
