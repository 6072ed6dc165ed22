"""Deals hidden cards at random, for the games' samplers."""

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import lru_cache
from itertools import accumulate
from math import comb
from random import Random
from typing import Generic, TypeAlias, TypeVar

from referee.errors import InputError

T = TypeVar("T")
V = TypeVar("V")

MOST_ATTEMPTS = 10_000
"""A sampler that rejects this many deals in a row was given a view that no game leads to."""

_Counts: TypeAlias = tuple[tuple[int, int], ...]
"""For each set of holders, as a bit mask, how many cards may go to just those."""


def impossible_view() -> InputError:
    return InputError("no game leads to this view: its cards and its history do not agree")


def in_random_order(cards: Iterable[T], rng: Random) -> list[T]:
    """A shuffled copy. Three times as quick as `rng.shuffle`."""
    random = rng.random
    return sorted(cards, key=lambda _: random())


def new_seed(rng: Random) -> str:
    """A seed for a sampled game's future rolls and shuffles."""
    return f"{rng.getrandbits(64):x}"


def for_last_view(analyse: Callable[[V], T]) -> Callable[[V], T]:
    """`analyse`, remembering its last result, since a search samples one view many times."""
    last: tuple[V, T] | None = None

    def remembered(view: V) -> T:
        nonlocal last
        entry = last
        if entry is None or entry[0] != view:
            kept = copy(view)  # A bot may change the view that it was given.
            entry = last = kept, analyse(kept)
        return entry[1]

    return remembered


class Dealer(Generic[T]):
    """Deals cards that may each go only to some holders, with every possible deal equally likely.

    `cards` maps a bit mask of holders to the cards that may go to them, and `sizes` says how many
    each holder gets. Holders are served one at a time. Each takes a number of cards of each kind
    with a chance in proportion to the deals that then remain, which are counted exactly.

    >>> dealer = Dealer({0b01: ["S1"], 0b11: ["H1", "H2", "H3"]}, [2, 2])
    >>> dealer.deals, dealer.deal(Random(1))
    (3, [['S1', 'H3'], ['H1', 'H2']])
    """

    def __init__(self, cards: Mapping[int, Sequence[T]], sizes: Sequence[int]) -> None:
        self._cards = {holders: list(each) for holders, each in cards.items() if each}
        # Small hands first, since they have the fewest ways to be made up.
        self._needs = tuple(sorted((size, holder) for holder, size in enumerate(sizes)))
        self._counts = tuple(sorted((holders, len(each)) for holders, each in self._cards.items()))
        if sum(map(len, self._cards.values())) != sum(sizes) or min(sizes) < 0:
            raise impossible_view()
        self.deals = _count_deals(self._needs, self._counts)
        if not self.deals:
            raise impossible_view()

    def deal(self, rng: Random) -> list[list[T]]:
        random, needs, counts = rng.random, self._needs, self._counts
        piles = {holders: each[:] for holders, each in self._cards.items()}
        hands: list[list[T]] = [[] for _ in needs]
        while len(needs) > 1:
            holder = needs[0][1]
            totals, choices = _choices(needs, counts)
            takes, following = choices[bisect(totals, rng.randrange(totals[-1]))]
            hand, left = hands[holder], dict[int, list[T]]()
            for (holders, size), taken in zip(counts, takes, strict=True):
                pile = piles[holders]
                hand += [pile.pop(int(random() * n)) for n in range(size, size - taken, -1)]
                left.setdefault(holders & ~(1 << holder), []).extend(pile)
            piles, needs, counts = left, needs[1:], following
        hands[needs[0][1]] = piles.get(1 << needs[0][1], [])
        return hands


def _count_deals(needs: tuple[tuple[int, int], ...], counts: _Counts) -> int:
    if len(needs) > 2:
        totals = _choices(needs, counts)[0]
        return totals[-1] if totals else 0
    (size, holder), sizes = needs[0], dict(counts)
    spare = size - sizes.get(1 << holder, 0)
    if spare < 0 or 0 in sizes:
        return 0
    return comb(sizes.get(1 << holder | 1 << needs[1][1], 0), spare) if needs[1:] else 1


@lru_cache(maxsize=4096)
def _choices(
    needs: tuple[tuple[int, int], ...], counts: _Counts
) -> tuple[list[int], list[tuple[tuple[int, ...], _Counts]]]:
    """What the first holder can take of each kind and what is then left, with running totals."""
    size, holder = needs[0]
    bit = 1 << holder
    bounds = [(n if holders == bit else 0, n if holders & bit else 0) for holders, n in counts]
    weights, choices = [], []
    for takes in _splits(size, bounds):
        ways, left = 1, dict[int, int]()
        for (holders, n), taken in zip(counts, takes, strict=True):
            ways *= comb(n, taken)
            if n > taken:
                left[holders & ~bit] = left.get(holders & ~bit, 0) + n - taken
        following = tuple(sorted(left.items()))
        if ways := ways * _count_deals(needs[1:], following):
            weights.append(ways)
            choices.append((takes, following))
    return list(accumulate(weights)), choices


def _splits(total: int, bounds: list[tuple[int, int]]) -> Iterator[tuple[int, ...]]:
    """Every list of numbers within the bounds that adds up to `total`."""
    if not bounds:
        if not total:
            yield ()
        return
    (low, high), *rest = bounds
    for first in range(max(low, total - sum(most for _, most in rest)), min(high, total) + 1):
        for others in _splits(total - first, rest):
            yield (first, *others)
