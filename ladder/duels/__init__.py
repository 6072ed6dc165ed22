"""Duels, which ask whether one bot is better than another."""
