"""Contests: their JSON routes, and what those and the pages show."""
