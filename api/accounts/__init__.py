"""Signing up and in, and managing one's own account."""
