"""Starts the processes of `cardhall serve`, and keeps them running."""
