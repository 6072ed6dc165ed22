"""Splits a hand into the melds that leave the fewest cards.

It goes up the ranks, choosing at each which suits are in runs. The other cards of the rank are a
meld, unless there is just one. Sets of suits are four-bit masks.
"""

from collections.abc import Iterable
from itertools import accumulate

from referee.games.dice._cards import SUITS, rank, suit

_Runs = tuple[int, int, int]
"""The suits whose run so far has one card, two cards, and three or more."""
_NO_RUNS = (0, 0, 0)
_SUBSETS = [[part for part in range(16) if part & suits == part] for suits in range(16)]


class Solver:
    def __init__(self, hand: Iterable[int]) -> None:
        cards = list(hand)
        self._end = max(map(rank, cards), default=0) + 1
        held = self._held = [0] * (self._end + 2)
        for card in cards:
            if suit(card) not in SUITS or not rank(card):
                raise ValueError(f"{card} is not a card: suits are 1-4 and ranks 1-99")
            held[rank(card)] |= 1 << int(suit(card)) - 1
        starts = self._starts = [held[at] & held[at + 1] & held[at + 2] for at in range(self._end)]
        unmeldable = [
            held[at].bit_count() == 1 and not any(starts[max(0, at - 2) : at + 1])
            for at in range(self._end)
        ]
        self._unmeldable_from = list(accumulate(reversed(unmeldable), initial=0))[::-1]
        self._best: dict[tuple[int, _Runs], tuple[int, _Runs]] = {}

    @property
    def stranded(self) -> int:
        """How many cards are in no meld at all: a quick lower bound on what is left."""
        return self._unmeldable_from[0]

    def melds(self) -> list[list[int]]:
        self._fewest_left(1, _NO_RUNS)
        melds: list[list[int]] = []
        open_runs: dict[int, list[int]] = {}
        runs = _NO_RUNS
        for at in range(1, self._end):
            runs = self._best[at, runs][1]
            kind = []
            for each in SUITS:
                card, bit = 100 * each + at, 1 << each - 1
                if runs[0] & bit:
                    open_runs[each] = [card]
                    melds.append(open_runs[each])
                elif (runs[1] | runs[2]) & bit:
                    open_runs[each].append(card)
                elif self._held[at] & bit:
                    kind.append(card)
            if len(kind) > 1:
                melds.append(kind)
        return melds

    def _fewest_left(self, at: int, runs: _Runs) -> int:
        """The fewest cards of rank `at` or higher that stay unmelded."""
        if at == self._end:
            return 0
        if (at, runs) not in self._best:
            ones, twos, whole = runs
            held, bound = self._held[at], ones | twos
            best = (self._end, _NO_RUNS)
            for chosen in _SUBSETS[(whole & held | self._starts[at]) & ~bound]:
                after = (chosen & ~whole, ones, twos | chosen & whole)
                alone = (held & ~bound & ~chosen).bit_count() == 1
                best = min(best, (alone + self._fewest_left(at + 1, after), after))
                if best[0] == self._unmeldable_from[at]:
                    break
            self._best[at, runs] = best
        return self._best[at, runs][0]


def best_melds(hand: Iterable[int]) -> list[list[int]]:
    """Melds that share no card, and together leave as few cards as possible.

    >>> best_melds([105, 106, 107, 207, 307, 413])
    [[105, 106, 107], [207, 307]]
    """
    return Solver(hand).melds()
