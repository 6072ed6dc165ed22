"""Thirteen functions that describe a move not yet played, and a card counter.

Each function takes `(view, move)` and returns a named tuple of whole numbers, ready to be weighted.
They follow the "implemented strategies" of the libtarot manual, and read nothing but the view.
"""

from referee.games.tarot.strategy._auction import (
    bid,
    call_by_length,
    call_marriage,
    call_myself,
    outbid,
)
from referee.games.tarot.strategy._counter import CardCounter
from referee.games.tarot.strategy._discard import discard_by_length, discard_junk, discard_save
from referee.games.tarot.strategy._play import excuse, lead, play_points, purity, trump_master

__all__ = [
    "CardCounter",
    "bid",
    "call_by_length",
    "call_marriage",
    "call_myself",
    "discard_by_length",
    "discard_junk",
    "discard_save",
    "excuse",
    "lead",
    "outbid",
    "play_points",
    "purity",
    "trump_master",
]
