"""Tallies as arrays: the totals of each pair of bots, and how much the deals scatter."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from referee.scoring import Pattern, pair_score
from referee.stats._scale import Floats, Indices, expected_score


class Tally(NamedTuple):
    """How often one line-up gave one outcome pattern.

    `deals` is the sum and `squares` the sum of squares of `Observation.deals`, so deals forfeited
    to one event count in full in the fit but as one observation in the intervals.
    """

    bots: tuple[Hashable, ...]
    pattern: Pattern
    deals: int
    squares: int


class TallyColumns:
    """Many tallies in little memory: each distinct line-up and pattern once, and a row of numbers.

    `rows` has the fields of ROW, of which the first two are places in the two lists.
    """

    ROW = np.dtype(
        [("lineup", np.intp), ("pattern", np.intp), ("deals", float), ("squares", float)]
    )

    def __init__(
        self,
        lineups: Sequence[tuple[Hashable, ...]],
        patterns: Sequence[Pattern],
        rows: NDArray[Any],
    ) -> None:
        self.lineups, self.patterns, self.rows = lineups, patterns, rows

    @classmethod
    def of(cls, tallies: Iterable[Tally]) -> "TallyColumns":
        if isinstance(tallies, cls):
            return tallies
        lineups: dict[tuple[Hashable, ...], int] = {}
        patterns: dict[Pattern, int] = {}
        numbered = (
            (
                lineups.setdefault(bots, len(lineups)),
                patterns.setdefault(pattern, len(patterns)),
                *n,
            )
            for bots, pattern, *n in tallies
        )
        rows = np.fromiter(numbered, cls.ROW)
        return cls(list(lineups), list(patterns), rows)

    def __iter__(self) -> Iterator[Tally]:
        for lineup, pattern, deals, squares in self.rows.tolist():
            yield Tally(self.lineups[lineup], self.patterns[pattern], int(deals), int(squares))

    def lineup_deals(self) -> Floats:
        return np.bincount(self.rows["lineup"], self.rows["deals"], len(self.lineups)).astype(float)


class Evidence:
    """Bots are numbered with the anchor as 0. Pair k is `first[k]` and `second[k]`."""

    def __init__(self, tallies: Iterable[Tally], anchor: Hashable) -> None:
        columns = TallyColumns.of(tallies)
        lineups, patterns, rows = columns.lineups, columns.patterns, columns.rows
        _check(rows["deals"], rows["squares"])
        self._lineup, self._pattern, self._squares = (
            rows["lineup"],
            rows["pattern"],
            rows["squares"],
        )
        if (_lengths(lineups)[self._lineup] != _lengths(patterns)[self._pattern]).any():
            raise ValueError("a tally's pattern must have one place for each of its bots")

        # A fixed numbering keeps the arithmetic the same whatever the order of the tallies.
        others = {bot for bots in lineups for bot in bots} - {anchor}
        self.names = [anchor, *sorted(others, key=repr)]
        self._seat_count = max([2, *map(len, lineups)])
        self._seat_pairs = list(combinations(range(self._seat_count), 2))
        self._seated = self._seat(lineups)
        self._scores = np.array(
            [[_score(pattern, *seats) for pattern in patterns] for seats in self._seat_pairs], float
        )

        size = len(self.names)
        left, right = (self._seated[list(seats)] for seats in zip(*self._seat_pairs, strict=True))
        codes = np.minimum(left, right) * size + np.maximum(left, right)
        self._distinct = left != right
        pairs, self._pair = np.unique(codes[self._distinct], return_inverse=True)
        self.first: Indices = pairs // size
        self.second: Indices = pairs % size

        self.deals = self._by_pair(rows["deals"] * counts for _, counts in self._outcomes())
        self.squares = self._by_pair(self._squares * counts for _, counts in self._outcomes())
        self.points = self._by_pair(
            rows["deals"] * np.where(swapped[self._lineup], counts - score, score)
            for (score, counts), swapped in zip(self._outcomes(), left > right, strict=True)
        )
        lineup_deals = columns.lineup_deals()
        self.bot_deals = np.zeros(size)
        for seat, bots in enumerate(self._seated):
            is_first_seat = (self._seated[:seat] != bots).all(axis=0)
            self.bot_deals += np.bincount(bots, lineup_deals * is_first_seat, size)

    def scatter(self, strength: Floats) -> Floats:
        """The sum over observations of g gᵀ, g being each bot's points less those expected.

        Each g adds up to zero, so the sum is a graph Laplacian; this returns its pairs' weights.
        """
        surprise = np.zeros((self._seat_count, len(self._lineup)))
        for (one, other), (score, counts) in zip(self._seat_pairs, self._outcomes(), strict=True):
            expected = expected_score(strength[self._seated[one]] - strength[self._seated[other]])
            excess = score - counts * expected[self._lineup]
            surprise[one] += excess
            surprise[other] -= excess
        return self._by_pair(
            -self._squares * surprise[one] * surprise[other] for one, other in self._seat_pairs
        )

    def _seat(self, lineups: Iterable[tuple[Hashable, ...]]) -> Indices:
        """The bot in each seat (row) of each line-up. Spare seats hold bot 0 and never score."""
        number = {name: index for index, name in enumerate(self.names)}
        spare = (self.names[0],) * self._seat_count
        seated = (number[bot] for bots in lineups for bot in (bots + spare)[: self._seat_count])
        return np.fromiter(seated, np.intp).reshape(-1, self._seat_count).T

    def _outcomes(self) -> Iterator[tuple[Floats, Floats]]:
        """For each pair of seats: every tally's score, and 1 where it has a result or else 0."""
        for scores in self._scores:
            yield np.nan_to_num(scores)[self._pattern], (1.0 * ~np.isnan(scores))[self._pattern]

    def _by_pair(self, columns: Iterable[Floats]) -> Floats:
        """Adds up, for each pair of bots, values given for each pair of seats and tally."""
        lineup_count = self._seated.shape[1]
        sums = np.array([np.bincount(self._lineup, column, lineup_count) for column in columns])
        return np.bincount(self._pair, sums[self._distinct], len(self.first)).astype(float)


def _score(pattern: Pattern, one: int, other: int) -> float | None:
    return pair_score(pattern, one, other) if other < len(pattern) else None


def _lengths(rows: Iterable[tuple[Hashable, ...]]) -> Indices:
    return np.fromiter(map(len, rows), np.intp)


def _check(deals: Floats, squares: Floats) -> None:
    if not (np.isfinite(deals) & (deals >= 0)).all():
        raise ValueError("a count of deals must be a finite number, zero or more")
    if not (np.isfinite(squares) & (squares >= deals)).all():
        raise ValueError("a tally's sum of squares must be finite and at least its count of deals")
