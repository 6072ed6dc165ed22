"""Joker rummy. A card is a suit letter and 1-13, such as "S1" or "H13", or the joker "J".

In a meld a joker says what it stands for: "J=H7" in a run, "J=7" in a set.
"""

from referee.games.joker._cards import JOKER, hand_value, rank, suit, value
from referee.games.joker._melds import (
    Meld,
    Step,
    find_additions,
    find_melds,
    find_swaps,
)
from referee.games.joker._steps import after, legal_steps
from referee.games.joker._typed import parse
from referee.games.joker._view import Event, View

__all__ = [
    "JOKER",
    "Event",
    "Meld",
    "Step",
    "View",
    "after",
    "find_additions",
    "find_melds",
    "find_swaps",
    "hand_value",
    "legal_steps",
    "parse",
    "rank",
    "suit",
    "value",
]
