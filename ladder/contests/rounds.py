"""Pairs each round of a final from its seed and the results so far: method 1.

Published bundles depend on every number here, so a change needs a new method beside this one. All
the arithmetic is on whole numbers, which gives the same pairings on any machine.

Everyone plays equally often in the first rounds. After that each seat goes to the entrant whose
rank it would settle most, with more weight on the top places. Most tables seat entrants of like
strength, whose deals tell most. The others ignore strength: they tie the top of the field to the
bottom, and expose a bot that beats only its neighbours.
"""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations
from math import isqrt
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from referee.chance import derive, shuffled
from referee.scoring import Pattern, pair_score
from referee.stats import ELO_PER_LOGIT

Table: TypeAlias = tuple[int, ...]
Integers: TypeAlias = NDArray[np.int64]

_ROUNDS, _EVEN_ROUNDS = 12, 3
_MATCHES_EACH = 24
"""Matches are made short enough for an entrant to play this many on average."""
_ENOUGH_DEALS = 10
"""Beyond this length, matches grow only once there are enough for an entrant to meet the whole
field. Where styles matter, more opponents tell more than longer matches do."""
_BLIND_SEATS = 6
"""One seat in so many is at a table that ignores strength."""
_TABLES_AHEAD = 6
"""How far down the order a table looks for an opponent that it has met less."""

_LOGIT = 256
"""Strengths count in these parts of a log odd, about 0.7 Elo."""
_CERTAIN = 1 << 16
_WIDEST_LEAD = 10 * _LOGIT
_STEPS = 30
_PRIOR_DEALS = 2
_JITTER = _LOGIT
"""Closer pairings would tell little more, and would stretch the fitted ratings apart."""
_SETTLED = 16
"""A top place loses its extra weight as its standard error falls below this, about 11 Elo."""
_TOP_PLACES, _TOP_WEIGHT = 10, 300
"""The weight falls away steeply from about this place on."""
_WINNER_WEIGHT = 12
"""The first place weighs about this many times as much again, and the next few a little more."""


def _expected_scores() -> Integers:
    """The logistic function in parts of _CERTAIN, from the lead −_WIDEST_LEAD upwards."""
    even = odds = 1 << 64
    ahead = []
    for _ in range(_WIDEST_LEAD + 1):
        ahead.append(_CERTAIN * odds // (odds + even))
        odds = odds * (2 * _LOGIT + 1) // (2 * _LOGIT - 1)
    return np.array([_CERTAIN - score for score in ahead[:0:-1]] + ahead, np.int64)


_EXPECTED = _expected_scores()


def _expected(lead: Integers) -> Integers:
    return _EXPECTED.take(lead + _WIDEST_LEAD, mode="clip")


class Plan(NamedTuple):
    """The size of a final, which does not depend on its results."""

    deals: int
    """In each match."""
    rounds: list[int]
    """How many matches each has."""

    @property
    def ends(self) -> list[int]:
        """How many matches have been played at the end of each round."""
        return list(accumulate(self.rounds))


def plan_rounds(entrants: int, seats: int, most_deals: int, budget: int) -> Plan:
    """Spends at most `budget` deals an entrant, in matches of at most `most_deals`.

    >>> plan = plan_rounds(200, 2, 100, 240)
    >>> plan.deals, len(plan.rounds), sum(plan.rounds)
    (10, 12, 2400)
    """
    long_enough = max(_ENOUGH_DEALS, budget * (seats - 1) // entrants)
    deals = max(1, min(most_deals, budget // _MATCHES_EACH, long_enough))
    matches = budget * entrants // (seats * deals)
    # Each round has room for everyone.
    count = max(1, min(_ROUNDS, matches // -(-entrants // seats)))
    return Plan(deals, [(matches + number) // count for number in reversed(range(count))])


class Pairer:
    """Takes the results of each round, and gives the tables of the next."""

    def __init__(self, seed: str, entrants: int, seats: int, plan: Plan) -> None:
        self._seed, self._entrants, self._seats, self._plan = seed, entrants, seats, plan
        self._played = [0] * entrants
        self._met: Counter[tuple[int, int]] = Counter()
        self._deals: Counter[tuple[int, int]] = Counter()
        self._half_points: Counter[tuple[int, int]] = Counter()

    def add(self, table: Sequence[int], patterns: Sequence[Pattern]) -> None:
        counted = Counter(patterns).items()
        for bot in table:
            self._played[bot] += 1
        for one, other in combinations(sorted(range(len(table)), key=table.__getitem__), 2):
            pair = table[one], table[other]
            self._met[pair] += 1
            for pattern, deals in counted:
                if (score := pair_score(pattern, one, other)) is not None:
                    self._deals[pair] += deals
                    self._half_points[pair] += deals * int(2 * score)

    def tables(self, number: int) -> list[Table]:
        """The tables of a round, counted from 0, once all the earlier ones have been added."""
        strength, information = self._fit()
        lots = shuffled(range(self._entrants), self._seed, f"round {number} lots")
        matches, deals = self._plan.rounds[number], self._plan.deals
        if number < _even_rounds(self._plan):
            fewest_first = sorted(lots, key=self._played.__getitem__)
            seated = [fewest_first[seat % self._entrants] for seat in range(matches * self._seats)]
        else:
            seated = list(_allot(strength, information, lots, matches, self._seats, deals))
        return list(self._seat(seated, strength.tolist(), f"round {number} seats"))

    def _fit(self) -> tuple[Integers, Integers]:
        """Bradley–Terry strengths by damped Newton steps, and Σ p(1 − p) over each bot's deals."""
        first, second = np.array(list(self._deals), np.int64).reshape(-1, 2).T
        deals = np.array(list(self._deals.values()), np.int64)
        points = np.array([self._half_points[p] for p in self._deals], np.int64) * (_CERTAIN // 2)
        strength = np.zeros(self._entrants, np.int64)
        for _ in range(_STEPS):
            against_field, score = (
                _expected(strength),
                _expected(strength[first] - strength[second]),
            )
            surplus = _PRIOR_DEALS * (_CERTAIN // 2 - against_field)
            information = _PRIOR_DEALS * _spread(against_field)
            excess, weights = points - deals * score, deals * _spread(score)
            for ends, sign in ((first, 1), (second, -1)):
                np.add.at(surplus, ends, sign * excess)
                np.add.at(information, ends, weights)
            # Neighbours move at once, so a whole step would overshoot. This rounds to the nearest.
            step = (3 * _LOGIT * surplus + 2 * information) // (4 * information)
            strength += step.clip(-_LOGIT, _LOGIT)
        return strength, information

    def _seat(self, seated: list[int], strength: list[int], label: str) -> Iterator[Table]:
        seated = shuffled(seated, self._seed, label)
        blind = len(seated) // self._seats // _BLIND_SEATS * self._seats

        def level(seat: int) -> int:
            jitter = derive(self._seed, f"{label} {seat}") % (2 * _JITTER + 1) - _JITTER
            return strength[seated[seat]] + jitter

        by_level = sorted(range(blind, len(seated)), key=level, reverse=True)
        waiting = seated[:blind] + [seated[seat] for seat in by_level]
        left, met = Counter(waiting), self._met.copy()
        for tables_left in range(len(seated) // self._seats, 0, -1):
            # Whoever has a seat at every table that is left cannot wait.
            table = sorted(bot for bot, seats in left.items() if seats == tables_left)
            for bot in table:
                waiting.remove(bot)
            while len(table) < self._seats:
                table.append(bot := _least_met(waiting, table, met, _TABLES_AHEAD * self._seats))
                waiting.remove(bot)
            left.subtract(table)
            met.update(combinations(sorted(table), 2))
            yield tuple(table)


def expected_matches(elos: Sequence[float], seats: int, plan: Plan) -> list[int]:
    """In proportion, about how often entrants of these strengths would play. Only for estimates."""
    count = len(elos)
    deals = max(1, sum(plan.rounds) * plan.deals * seats // (count * _ROUNDS * 2))
    strength = (np.array(elos) * _LOGIT / ELO_PER_LOGIT).astype(np.int64)
    played = np.full(count, 2 * _EVEN_ROUNDS)
    for _ in range(_EVEN_ROUNDS, _ROUNDS, 3):
        information = played * _information_of(deals, seats)
        seated = _allot(strength, information, list(range(count)), 6 * count // seats, seats, deals)
        played += np.bincount(list(seated), minlength=count)
    return list(played.tolist())


def _information_of(deals: int, seats: int) -> int:
    """What a match will add, at a table where p(1 − p) is about a fifth."""
    return deals * (seats - 1) * _CERTAIN // 5


def _even_rounds(plan: Plan) -> int:
    return -(-len(plan.rounds) * _EVEN_ROUNDS // _ROUNDS)


def _spread(score: Integers) -> Integers:
    return score * (_CERTAIN - score) // _CERTAIN


def _least_met(
    waiting: list[int], table: list[int], met: Counter[tuple[int, int]], ahead: int
) -> int:
    times: dict[int, int] = {}
    for bot in waiting:
        if bot not in table:
            times[bot] = sum(met[min(bot, other), max(bot, other)] for other in table)
            if not times[bot] or len(times) == ahead:
                break
    return min(times, key=times.__getitem__)


def _allot(
    strength: Integers, information: Integers, lots: list[int], matches: int, seats: int, deals: int
) -> Iterator[int]:
    """Gives out a round's seats one at a time, and never two at one table to the same entrant."""
    known = information.tolist()
    error = np.array([isqrt(_variance(each)) for each in known], np.int64)
    # About the hypotenuse of each pair's errors.
    apart = np.maximum.outer(error, error) + np.minimum.outer(error, error) * 3 // 7
    behind = strength - strength[:, None]
    # The logistic curve of 1.7 z is close to the normal one, so these are chances of being behind.
    unsure = _spread(_expected(behind * (_LOGIT * 17 // 10) // apart)).sum(axis=1)
    at_best = _expected((behind - error[:, None]) * (_LOGIT * 17 // 10) // apart).sum(axis=1)
    # Rivals too near to tell apart, for each unit of error. The bot itself counts as half a one.
    crowding = ((unsure - _CERTAIN // 8) * _LOGIT // error).tolist()
    place = (at_best // _CERTAIN).tolist()

    def need(bot: int) -> int:
        """What one more match gains: it takes from the error in proportion to the error's cube."""
        variance = _variance(known[bot])
        top = _TOP_WEIGHT * _TOP_PLACES**6 * variance**2
        top += top * _WINNER_WEIGHT // (1 + place[bot]) ** 2
        top = 16 * top // ((_TOP_PLACES**6 + place[bot] ** 6) * (variance**2 + _SETTLED**4))
        return int(crowding[bot] * (16 + top) * variance * isqrt(variance << 16))

    queue = [(-need(bot), lot, bot, 1) for lot, bot in enumerate(lots)]
    heapq.heapify(queue)
    for _ in range(matches * seats):
        _, lot, bot, taken = heapq.heappop(queue)
        yield bot
        known[bot] += _information_of(deals, seats)
        if taken < matches:
            heapq.heappush(queue, (-need(bot), lot, bot, taken + 1))


def _variance(information: int) -> int:
    return max(1, _LOGIT**2 * _CERTAIN // information)
