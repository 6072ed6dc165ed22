"""The moves that search chooses from."""

from collections.abc import Iterator
from itertools import chain, combinations, islice, permutations

from referee.game import Move
from referee.games.tarot._cards import EXCUSE, HALF_POINTS, SUITS, TRUMPS, in_order, of_suit
from referee.games.tarot._declarations import HANDFUL_SIZES, make_discard
from referee.games.tarot._view import View

MOST_HANDFULS = 1000
"""Of each size. Twenty trumps would make 184,756 handfuls of ten."""


def legal_moves(view: View) -> list[Move]:
    if view.turn != view.you:
        return []
    if view.asked == "slam":
        return [False, True]
    if view.asked == "handful":
        return [None, *_handfuls(view)] if view.legal else [None]
    if view.asked == "discard":
        return list(map(list, dict.fromkeys(map(tuple, _discards(view)))))
    return list(view.legal)


def _discards(view: View) -> Iterator[list[str]]:
    """The dearest cards, the cheapest, and the suits emptied in every order, from their tops."""
    by_points = sorted(view.legal, key=HALF_POINTS.__getitem__)
    suits = [of_suit(view.legal, suit)[::-1] for suit in SUITS]
    for order in (by_points[::-1], by_points, *map(chain.from_iterable, permutations(suits))):
        yield in_order(make_discard(view, order))


def _handfuls(view: View) -> Iterator[list[str]]:
    """Of each size, those that show the lowest trumps come first."""
    held, sizes = of_suit(view.hand, TRUMPS), HANDFUL_SIZES[view.players]
    for size in sizes:
        counts_discard = size == sizes[-1] and view.you == view.taker
        discarded = of_suit(view.discard, TRUMPS) if counts_discard else []
        yield from map(in_order, islice(combinations(held + discarded, size), MOST_HANDFULS))
        if EXCUSE in view.hand and len(held) < size:
            for rest in combinations(discarded, size - len(held) - 1):
                yield in_order([*held, *rest, EXCUSE])
