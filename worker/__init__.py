"""Seats sandboxed bots at the referee's table, and runs the ladder's work on Celery."""
