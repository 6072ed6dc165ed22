"""Deals hidden cards at random, for the games' samplers."""

from bisect import bisect
from collections.abc import Callable, Iterable, Mapping, Sequence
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

_Needs: TypeAlias = tuple[tuple[int, int], ...]
"""The size and the number of each holder that is still to be served."""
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
    (3, [['S1', 'H2'], ['H1', 'H3']])
    """

    def __init__(self, cards: Mapping[int, Sequence[T]], sizes: Sequence[int]) -> None:
        self._cards = {holders: list(each) for holders, each in cards.items() if each}
        # Small hands first, since they have the fewest ways to be made up.
        self._needs = tuple(sorted((size, holder) for holder, size in enumerate(sizes)))
        self._counts = tuple(sorted((holders, len(each)) for holders, each in self._cards.items()))
        if sum(map(len, self._cards.values())) != sum(sizes) or min(sizes) < 0 or 0 in self._cards:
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
            needs, counts = needs[1:], choices[bisect(totals, rng.randrange(totals[-1]))]
            hand, left = piles.pop(1 << holder, []), dict[int, list[T]]()
            for others, count in counts:
                pile, barred = piles.get(others | 1 << holder, []), piles.get(others, [])
                hand += [
                    pile.pop(int(random() * n)) for n in range(len(pile), count - len(barred), -1)
                ]
                left[others] = pile + barred
            hands[holder], piles = hand, left
        hands[needs[0][1]] = piles.get(1 << needs[0][1], [])
        return hands


def _count_deals(needs: _Needs, counts: _Counts) -> int:
    if len(needs) > 3:
        totals = _choices(needs, counts)[0]
        return totals[-1] if totals else 0
    if len(needs) == 3:
        return _count_for_three(needs, dict(counts))
    (size, holder), sizes = needs[0], dict(counts)
    spare = size - sizes.get(1 << holder, 0)
    if spare < 0:
        return 0
    return comb(sizes.get(1 << holder | 1 << needs[1][1], 0), spare) if needs[1:] else 1


def _count_for_three(needs: _Needs, counts: dict[int, int]) -> int:
    """A sum over what the first holder takes. Most of the counting is here, so it lists nothing."""
    (first, a), (second, b), (_, c) = needs
    a, b, c, count = 1 << a, 1 << b, 1 << c, counts.get
    ab, ac, bc, abc = count(a | b, 0), count(a | c, 0), count(b | c, 0), count(a | b | c, 0)
    first, second, deals = first - count(a, 0), second - count(b, 0) - ab, 0
    for from_ab in range(-second if second < 0 else 0, ab + 1):
        rest, ways = first - from_ab, 0
        for from_abc in range(rest - ac if rest > ac else 0, (rest if rest < abc else abc) + 1):
            for_second = comb(bc + abc - from_abc, second + from_ab)
            ways += comb(abc, from_abc) * comb(ac, rest - from_abc) * for_second
        deals += ways * comb(ab, from_ab)
    return deals


@lru_cache(maxsize=4096)
def _choices(needs: _Needs, counts: _Counts) -> tuple[list[int], list[_Counts]]:
    """What can be left once the first holder is served, with running totals of the deals."""
    (size, holder), later, sizes = needs[0], needs[1:], dict(counts)
    bit = 1 << holder
    size -= sizes.pop(bit, 0)
    on_offer = sum([count for holders, count in sizes.items() if holders & bit])
    # Kind by kind: the cards that it still needs, the ways to take the others, and what they leave.
    partial: list[tuple[int, int, _Counts]] = [(size, 1, ())] if 0 <= size <= on_offer else []
    for others in sorted({holders & ~bit for holders in sizes}):
        offered, barred = sizes.get(others | bit, 0), sizes.get(others, 0)
        on_offer -= offered
        partial = [
            (need - taken, ways * comb(offered, taken), (*left, (others, barred + offered - taken)))
            for need, ways, left in partial
            for taken in range(
                need - on_offer if need > on_offer else 0, (need if need < offered else offered) + 1
            )
        ]
    weights = [ways * _count_deals(later, left) for _, ways, left in partial]
    return list(accumulate(weights)), [left for _, _, left in partial]
