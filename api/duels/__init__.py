"""The routes and pages of duels."""
