"""The tests that every game must pass. `cardhall game check` runs them on any game."""

from referee.checks._positions import CheckError, check_played
from referee.checks._whole import check_game, playthrough

__all__ = ["CheckError", "check_game", "check_played", "playthrough"]
