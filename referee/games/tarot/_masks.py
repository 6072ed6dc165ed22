"""A set of cards as a bit mask, with the bits in the order of DECK.

So a mask is the greater of two, within a suit or trumps, when it has the higher top card.
"""

from collections.abc import Iterable
from functools import lru_cache

from referee.games.tarot._cards import (
    DECK,
    EXCUSE,
    KING,
    PLACE,
    RANK,
    SUIT_NAMES,
    SUITS,
    TRUMPS,
    of_suit,
)

BIT = {card: 1 << place for card, place in PLACE.items()}


def mask_of(cards: Iterable[str]) -> int:
    return sum(map(BIT.__getitem__, cards))


@lru_cache(maxsize=16384)
def cards_of(mask: int) -> tuple[str, ...]:
    cards = []
    while mask:
        lowest = mask & -mask
        cards.append(DECK[lowest.bit_length() - 1])
        mask ^= lowest
    return tuple(cards)


ALL_CARDS = mask_of(DECK)
SUIT_MASKS = {suit: mask_of(of_suit(DECK, suit)) for suit in SUIT_NAMES}
ALL_TRUMPS, EXCUSE_BIT = SUIT_MASKS[TRUMPS], BIT[EXCUSE]
DISCARDABLE = mask_of(card for card in DECK if card[0] in SUITS and RANK[card] != KING)
"""Without showing them. Trumps may go only when these are too few."""
