"""The numbered deck. Its top is the end of the list."""

import random
from collections.abc import Iterable

from referee.narration import mark_cards
from referee.wording import brief

SUITS = range(1, 5)
RANK_COUNTS = range(3, 100)
HAND_SIZE = 7


def rank(card: int) -> int:
    """
    >>> rank(307)
    7
    """
    return card % 100


def suit(card: int) -> int:
    """From 1 to 4.

    >>> suit(307)
    3
    """
    return card // 100


def by_rank(cards: Iterable[int]) -> list[int]:
    return sorted(cards, key=lambda card: (rank(card), card))


def names(cards: Iterable[int]) -> str:
    return mark_cards(cards)


def make_deck(num: int) -> list[int]:
    """The four suits of ranks 1 to `num`, rank by rank.

    >>> make_deck(3)
    [101, 201, 301, 401, 102, 202, 302, 402, 103, 203, 303, 403]
    """
    if num not in RANK_COUNTS:
        raise ValueError(f"a deck has 3 to 99 ranks, not {brief(num)}")
    return [100 * suit + rank for rank in range(1, num + 1) for suit in SUITS]


def shuffle_deck(deck: list[int]) -> None:
    """Shuffle in place, with `random.shuffle`. The referee's own deals come from the seed.

    >>> deck = make_deck(13)
    >>> shuffle_deck(deck)
    >>> sorted(deck) == sorted(make_deck(13))
    True
    """
    random.shuffle(deck)


def deal_cards_start(deck: list[int]) -> list[int]:
    """Take seven cards off the deck and return them.

    >>> deal_cards_start(make_deck(3))
    [403, 303, 203, 103, 402, 302, 202]
    """
    hand: list[int] = []
    deal_new_cards(deck, hand, HAND_SIZE)
    return hand


def deal_new_cards(deck: list[int], hand: list[int], num: int) -> None:
    """Move `num` cards, or all that remain, one by one from the deck to the end of the hand.

    >>> deck, hand = [101, 102, 103], [404]
    >>> deal_new_cards(deck, hand, 2)
    >>> deck, hand
    ([101], [404, 103, 102])
    """
    if num < 0:
        raise ValueError(f"the number of cards to deal is 0 or more, not {brief(num)}")
    for _ in range(min(num, len(deck))):
        hand.append(deck.pop())
