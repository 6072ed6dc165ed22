"""The melds, and the hands that they make. A set of cards is also kept as a 52-bit mask."""

from collections.abc import Iterable
from functools import cache
from itertools import combinations, product

from referee.games.rummy._cards import DECK

HAND_SIZE = 7


def mask_of(cards: Iterable[int]) -> int:
    mask = 0
    for card in cards:
        # int(), because a shift of one of NumPy's small integers would overflow.
        mask |= 1 << int(card)
    return mask


def _melds(size: int) -> list[tuple[int, ...]]:
    sets = [meld for face in range(13) for meld in combinations(DECK[face::13], size)]
    # Place 13 is the ace again, above the king; no run goes on from there.
    runs = [
        tuple(13 * suit + place % 13 for place in range(low, low + size))
        for suit in range(4)
        for low in range(15 - size)
    ]
    return sets + runs


MELDS: tuple[tuple[int, ...], ...] = (*_melds(3), *_melds(4))
"""Every meld of three cards, then every meld of four."""

THREES = tuple(mask_of(meld) for meld in MELDS if len(meld) == 3)
FOURS = tuple(mask_of(meld) for meld in MELDS if len(meld) == 4)
WINNING_MASKS = frozenset(three | four for three in THREES for four in FOURS if not three & four)


@cache
def winning_masks(ace_high: bool, wrap: bool) -> frozenset[int]:
    if ace_high and not wrap:
        return WINNING_MASKS
    pairs = product(*meld_masks(ace_high, wrap))
    return frozenset(three | four for three, four in pairs if not three & four)


def meld_masks(ace_high: bool, wrap: bool) -> list[set[int]]:
    """The threes and the fours, by whether a run may end queen, king, ace, and may go on."""
    melds = [set(THREES), set(FOURS)]
    for size, masks in enumerate(melds, 3):
        for suit, low in product(range(4), range(14 - size, 13)):
            run = mask_of(13 * suit + place % 13 for place in range(low, low + size))
            is_allowed = ace_high if low + size == 14 else wrap
            (masks.add if is_allowed else masks.discard)(run)
    return melds


def is_winning(hand: Iterable[int], ace_high: bool = True, wrap: bool = False) -> bool:
    """Whether the hand is exactly seven cards: one meld of three and one of four.

    >>> is_winning([0, 1, 2, 3, 12, 25, 38]), is_winning([12, 0, 1, 2, 4, 17, 30])
    (True, False)
    """
    cards = list(hand)
    return len(cards) == HAND_SIZE and mask_of(cards) in winning_masks(ace_high, wrap)
