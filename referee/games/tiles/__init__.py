"""Tile rummy. A tile is a string: a colour (K, B, O, R) and a number, as in "R5", or "J"."""

from referee.games.tiles._best import best_play, can_go_out
from referee.games.tiles._plays import OPENING_VALUE, check_play
from referee.games.tiles._sets import extensions, find_sets, is_set, set_value
from referee.games.tiles._tiles import JOKER, colour, number, parse, rack_value
from referee.games.tiles._view import TilesView, Turn

__all__ = [
    "JOKER",
    "OPENING_VALUE",
    "TilesView",
    "Turn",
    "best_play",
    "can_go_out",
    "check_play",
    "colour",
    "extensions",
    "find_sets",
    "is_set",
    "number",
    "parse",
    "rack_value",
    "set_value",
]
