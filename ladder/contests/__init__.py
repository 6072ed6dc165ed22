"""Contests, from their creation to the audit of their final."""
