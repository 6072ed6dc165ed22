"""Derives a final's deals and schedule from its seed.

Published bundles depend on the results, so they must never change.
"""

import hashlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, count
from math import comb

from ladder.contests.rounds import Pairer, Plan, plan_rounds
from referee.chance import derive, shuffled
from referee.game import Game, Options
from referee.match import Match

METHOD = 1
"""The version of the ways in which a final is paired and scored. 0 had only the round robin."""
LEAST_BUDGET, MOST_BUDGET = 2, 10**9


@dataclass(frozen=True)
class Schedule:
    """A round robin if it fits the `budget` of deals an entrant, and otherwise rounds."""

    seed: str
    entrants: int
    seats: int
    deals: int
    budget: int | None = None

    @property
    def round_robin_budget(self) -> int:
        """From a fixed seed, so that it is known before the final."""
        seated = table_count("estimate", self.entrants, self.seats) * self.seats
        return -(-seated * self.deals // max(self.entrants, 1))

    @property
    def is_in_rounds(self) -> bool:
        """
        >>> [Schedule("7", 21, 2, 100, budget).is_in_rounds for budget in (None, 2000, 1999)]
        [False, False, True]
        """
        return self.budget is not None and self.budget < self.round_robin_budget

    @property
    def plan(self) -> Plan:
        if self.budget is not None and self.is_in_rounds:
            return plan_rounds(self.entrants, self.seats, self.deals, self.budget)
        return Plan(self.deals, [table_count(self.seed, self.entrants, self.seats)])

    def pairer(self) -> Pairer:
        return Pairer(self.seed, self.entrants, self.seats, self.plan)

    def match(self, game: Game, options: Options, number: int) -> Match:
        """In rounds each match has deals of its own, so that no deal's luck counts twice."""
        if not self.is_in_rounds:
            return final_match(game, self.seats, self.seed, self.deals, options)
        seed = f"{derive(self.seed, f'final match {number}'):032x}"
        return Match(game, self.seats, seed, self.plan.deals, options)


def commitment(seed: str) -> str:
    """The hash that is published beforehand: what `printf %s SEED | sha256sum` prints.

    >>> commitment("7")[:16]
    '7902699be42c8a8e'
    """
    return hashlib.sha256(seed.encode(errors="replace")).hexdigest()


def final_match(game: Game, seats: int, seed: str, deals: int, options: Options) -> Match:
    """Every table of a round robin plays these same deals."""
    return Match(game, seats, f"{derive(seed, 'final deals'):032x}", deals, options)


def tables(seed: str, entrants: int, seats: int) -> Iterator[tuple[int, ...]]:
    """Who plays each match of a round robin. Every pair meets, and all play equally often.

    >>> list(tables("7", 3, 2))
    [(1, 0), (1, 2), (0, 2)]
    """
    if entrants < seats:
        return
    ring = shuffled(range(entrants), seed, "final entrants")
    if seats == 2:
        yield from combinations(ring, 2)
        return
    for number, shape in enumerate(_shapes(entrants, seats)):
        places, seen = shuffled(shape, seed, f"final seats {number}"), set()
        for turn in range(entrants):
            table = tuple(ring[(place + turn) % entrants] for place in places)
            # A match plays every rotation, so a rotated table would be the same match again.
            first = table.index(min(table))
            if (rotated := table[first:] + table[:first]) not in seen:
                seen.add(rotated)
                yield table


@lru_cache(256)
def table_count(seed: str, entrants: int, seats: int) -> int:
    """
    >>> table_count("7", 200, 2), table_count("7", 200, 4)
    (19900, 3800)
    """
    return comb(entrants, 2) if seats == 2 else sum(1 for _ in tables(seed, entrants, seats))


def _shapes(size: int, seats: int) -> Iterator[list[int]]:
    """Sets of places on a ring that between them span every distance, about equally often.

    Turning one shape round the ring seats everyone equally often, and makes two entrants meet as
    often as the shape holds their distance. Each place is the one that repeats distances least.
    """
    spanned: Counter[int] = Counter()

    def with_place(shape: list[int], place: int) -> Counter[int]:
        return Counter((way * (place - other)) % size for other in shape for way in (1, -1))

    def crowding(shape: list[int], place: int) -> int:
        added = with_place(shape, place)
        return sum(times * (2 * spanned[distance] + times) for distance, times in added.items())

    while len(spanned) < size - 1:
        shape = [0, next(distance for distance in count(1) if distance not in spanned)]
        spanned += with_place([0], shape[1])
        while len(shape) < seats:
            place = min((crowding(shape, p), p) for p in range(size) if p not in shape)[1]
            spanned += with_place(shape, place)
            shape.append(place)
        yield shape
