"""The expert's card counting: where cards may be, and which of them a hand needs."""

from collections import Counter
from functools import cache

from referee.games.joker._cards import BY_SUIT, FACES, JOKER, NATURALS, RANKS, SUITS, as_held
from referee.games.joker._view import View

# The shortest runs and sets that are worth 30: lowest and highest rank, and rank and size.
_OPENING_RUNS = ((4, 8), (6, 9), (7, 10), (8, 11), (10, 12), (11, 13))
_OPENING_SETS = ((8, 4), (9, 4), (10, 3), (11, 3), (12, 3), (13, 3))
_SECOND_DRAW = 0.2
"""What a way to open that lacks two cards is worth, beside one that lacks one."""


def known_to_others(view: View) -> Counter[str]:
    """The cards that other seats were seen to take, and still hold."""
    hands = [Counter[str]() for _ in view.hand_sizes]
    for who, action, cards, _ in view.history:
        if who == view.you or action in ("stock", "shuffle"):
            continue
        if action == "pile":
            hands[who].update(cards)
            continue
        for card in map(as_held, cards):
            if hands[who][card]:
                hands[who][card] -= 1
        hands[who][JOKER] += action == "swap"
    return sum(hands, Counter())


def copies_left(view: View, *gone: Counter[str]) -> dict[str, int]:
    """How many of each natural card are not in the hand, on the table or in `gone`."""
    seen = sum(gone, Counter((*view.hand, *(card for meld in view.table for card in meld))))
    return {card: view.packs - seen.get(card, 0) for card in NATURALS}


@cache
def partner_pairs(card: str) -> tuple[tuple[str, str], ...]:
    """The pairs that make a meld of three with the card, in different suits for a set.

    >>> partner_pairs("H1")
    (('H2', 'H3'), ('S1', 'D1'), ('S1', 'C1'), ('D1', 'C1'))
    """
    suit, rank = FACES[card]
    cards = BY_SUIT[suit]
    near = ((rank - 2, rank - 1), (rank - 1, rank + 1), (rank + 1, rank + 2))
    one, two, three = (BY_SUIT[other][rank] for other in SUITS if other != suit)
    in_runs = ((cards[low], cards[high]) for low, high in near if low in RANKS and high in RANKS)
    return (*in_runs, (one, two), (one, three), (two, three))


def opening_chances(hand: tuple[str, ...], live: dict[str, int]) -> list[tuple[float, list[str]]]:
    """For each opening that lacks one or two cards: roughly its outs, and the cards held of it."""
    jokers = hand.count(JOKER)
    ways: list[tuple[list[str], int]] = [
        ([cards[rank] for rank in range(low, high + 1)], high + 1 - low)
        for cards in BY_SUIT.values()
        for low, high in _OPENING_RUNS
    ]
    ways += [([BY_SUIT[suit][rank] for suit in SUITS], size) for rank, size in _OPENING_SETS]
    chances = []
    for cards, size in ways:
        held = [card for card in cards if card in hand]
        lacking = max(size - len(held) - jokers, 1)
        if held and lacking <= 2:
            left = [live[card] for card in cards if card not in hand]
            # The 0.5 allows for drawing a joker.
            outs = sum(left) + 0.5
            pairs = (sum(left) ** 2 - sum(n * n for n in left)) / 2
            chances.append((outs if lacking == 1 else _SECOND_DRAW * (pairs + 0.5), held))
    return chances
