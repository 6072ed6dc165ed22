"""How far some cards are from each winning hand, for the house bots.

A set of winning hands is one integer with a bit for each, so that a single `&` tests all 4,604.
"""

from collections.abc import Iterable

from referee.games.rummy._cards import DECK
from referee.games.rummy._melds import HAND_SIZE, WINNING_MASKS

ALL_WINS = (1 << len(WINNING_MASKS)) - 1

# Slicing one long row of digits transposes the table far quicker than a loop over its bits.
_DIGITS = "".join([f"{mask:052b}" for mask in sorted(WINNING_MASKS)])
WINS_WITH = tuple(int(_DIGITS[51 - card :: 52], 2) for card in DECK)
WINS_WITHOUT = tuple(ALL_WINS ^ wins for wins in WINS_WITH)
del _DIGITS


def wins_within(cards: Iterable[int], wins: int = ALL_WINS) -> list[int]:
    """Item n holds those of `wins` that lack at most n cards, for n from 0 to 9.

    >>> [wins.bit_count() for wins in wins_within([0, 1, 2, 3, 20, 21, 50])[:2]]
    [0, 2]
    """
    within = [0] * HAND_SIZE + [wins] * 3
    nearest = HAND_SIZE
    for card in cards:
        having = WINS_WITH[card]
        nearest = nearest and nearest - 1
        for lacking in range(nearest, HAND_SIZE):
            within[lacking] |= within[lacking + 1] & having
    return within


def distance(within: list[int]) -> int:
    """The fewest cards that any of the winning hands lacks."""
    lacking = 0
    while lacking < HAND_SIZE and not within[lacking]:
        lacking += 1
    return lacking


def without(within: list[int], card: int) -> list[int]:
    """What `wins_within` gives once one of the cards is gone."""
    others = WINS_WITHOUT[card]
    return [nearer | wins & others for nearer, wins in zip([0, *within], within, strict=False)]
