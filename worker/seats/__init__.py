"""Sandboxed bots at the referee's table. Local play uses this too, so it needs no database."""
