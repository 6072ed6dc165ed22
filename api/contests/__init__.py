"""The routes and pages of contests."""
