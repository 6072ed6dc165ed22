"""Simulated finals between bots of known strength, for the tests and the benchmark."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ladder.contests.schedule import Schedule, tables
from ladder.contests.scoreboard import Finalist, Placed, Scoreboard
from referee.records.outcome import Outcome
from referee.stats import ANCHOR_ELO, ELO_PER_LOGIT, Floats, Tally, fit_tallies


def finalists(count: int) -> list[Finalist]:
    return [
        Finalist(entrant=f"{bot:03}", version=1, file="bot.py", sha256="", uploaded_at="")
        for bot in range(count)
    ]


def simulate(payoffs: Floats) -> Outcome:
    """A match from each bot's (row) payoff on each deal."""
    patterns = list(map(tuple, (payoffs[None] > payoffs[:, None]).sum(axis=1).T.tolist()))
    tallies = [(pattern, deals, deals) for pattern, deals in Counter(patterns).items()]
    return Outcome(patterns, tallies, [0] * len(payoffs), [], payoffs.T.tolist())


def coverage(seats: int, entrants: int, deals: int, runs: int, shared: float) -> float:
    """With the chance `shared`, a bot's luck on a deal is the same at all its tables."""
    held = []
    for run in range(runs):
        dice, board = np.random.default_rng(run), Scoreboard(finalists(entrants), deals)
        elo = dice.normal(0, 100, entrants)
        # Gumbel luck makes the higher payoff follow the Bradley–Terry model exactly.
        luck = dice.gumbel(size=(entrants, deals))
        for table in tables(str(run), entrants, seats):
            bots, fresh = list(table), dice.gumbel(size=(seats, deals))
            own = np.where(dice.random((seats, deals)) < shared, luck[bots], fresh)
            board.add(table, simulate(elo[bots, None] / ELO_PER_LOGIT + own))
        truth = ANCHOR_ELO + elo - elo.mean()
        held += [row.low <= truth[int(row.entrant)] <= row.high for row in board.standings()]
    return float(np.mean(held))


class Field(NamedTuple):
    spread: float = 150
    """The standard deviation of the true ratings."""
    shared: float = 0
    """The chance that a bot's luck on a deal is the same at all tables that play it."""
    match_ups: float = 0
    """The standard deviation, in Elo, of what two bots' styles add to the lead of one."""
    ties: float = 0.3
    """The share of tied deals between equals, at two seats."""


class Errors(NamedTuple):
    """The places by which entrants are off on average, and the shares of right intervals."""

    top_ten: float
    whole_field: float
    covered: float
    top_ten_covered: float


class Simulation:
    """Bots of known strength. With match-ups, the truth is what an endless round robin gives."""

    def __init__(self, field: Field, entrants: int, seed: int) -> None:
        self.field, self.entrants, self.seed = field, entrants, seed
        self.dice = dice = np.random.default_rng(seed)
        self.elo = dice.normal(0, field.spread, entrants)
        # As in rock, paper, scissors: each style beats those that follow it round a circle.
        style = dice.uniform(0, 2 * np.pi, entrants)
        edge = field.match_ups * 2**0.5 * np.sin(style[:, None] - style)
        self.leads = (self.elo[:, None] - self.elo + edge) / ELO_PER_LOGIT
        if field.match_ups:
            self.elo = _fitted(1 / (1 + np.exp(-self.leads)))
        self.elo -= self.elo.mean()

    def play(self, table: Sequence[int], deals: int) -> Outcome:
        luck = self.dice.gumbel(size=(len(table), deals))
        if len(table) > 2:
            return simulate(self.elo[list(table), None] / ELO_PER_LOGIT + luck)
        scores = self._scores(self.leads[tuple(table)], luck[0] - luck[1])
        return simulate(np.array([scores, 1 - scores]))

    def rounds(self, seats: int, budget: int) -> list[Placed]:
        # With a million deals a match, no round robin fits.
        schedule = Schedule(str(self.seed), self.entrants, seats, 10**6, budget)
        plan, pairer = schedule.plan, schedule.pairer()
        board = Scoreboard(finalists(self.entrants), plan.deals, in_rounds=True)
        for number in range(len(plan.rounds)):
            for table in pairer.tables(number):
                board.add(table, outcome := self.play(table, plan.deals))
                pairer.add(table, outcome.patterns)
        return board.standings()

    def errors(self, standings: Sequence[Placed]) -> Errors:
        rows = sorted(standings, key=lambda row: row.entrant)
        elo, low, high = np.array([[row.elo, row.low, row.high] for row in rows]).T - ANCHOR_ELO
        held = (low <= self.elo) & (self.elo <= high)
        return Errors(*self.misplacement(elo), held.mean(), held[np.argsort(-self.elo)[:10]].mean())

    def misplacement(self, elo: Floats) -> tuple[float, float]:
        """In the true top ten, and over the whole field."""
        shown = np.argsort(np.argsort(-elo))
        off = np.abs(shown[np.argsort(-self.elo)] - np.arange(self.entrants))
        return float(off[:10].mean()), float(off.mean())

    def round_robin(self, seats: int, deals: int) -> Floats:
        """A number for each entrant that puts them in the order of a round robin's standings."""
        same = self.dice.gumbel(size=(self.entrants, deals))
        seated = np.array(list(tables(str(self.seed), self.entrants, seats)))
        fresh = self.dice.gumbel(size=(*seated.shape, deals))
        luck = np.where(self.dice.random(fresh.shape) < self.field.shared, same[seated], fresh)
        if seats > 2:
            form = self.elo[seated][..., None] / ELO_PER_LOGIT + luck
            tallies = [
                Tally((one, other), pattern, n, n)
                for a, b in combinations(range(seats), 2)
                for one, other, won in zip(
                    *(
                        x.tolist()
                        for x in (seated[:, a], seated[:, b], (form[:, a] > form[:, b]).sum(1))
                    ),
                    strict=True,
                )
                for pattern, n in (((0, 1), won), ((1, 0), deals - won))
            ]
            ratings = fit_tallies(tallies, 0)
            return np.array([ratings[bot].elo for bot in range(self.entrants)])
        # When every pair meets equally often, the fit puts them in the order of their points.
        first, second = seated.T
        won = self._scores(self.leads[first, second][:, None], luck[:, 0] - luck[:, 1]).sum(axis=1)
        points = np.bincount(first, won, self.entrants)
        return points + np.bincount(second, deals - won, self.entrants)

    def correlation(self) -> float:
        """Between a bot's scores on one deal of a round robin, against two equal opponents."""
        same, own, others = (self.dice.gumbel(size=(rows, 400_000)) for rows in (1, 2, 2))
        luck = np.where(self.dice.random(own.shape) < self.field.shared, same, own) - others
        return float(np.corrcoef(self._scores(np.zeros(1), luck))[0, 1])

    def _scores(self, lead: Floats, luck: Floats) -> Floats:
        """With the chances of `tests.ratings.simulated.outcome_chances`."""
        score, chance = 1 / (1 + np.exp(-lead)), 1 / (1 + np.exp(luck))
        half_draw = self.field.ties * np.minimum(score, 1 - score)
        return np.mean([chance < score - half_draw, chance < score + half_draw], axis=0)


def _fitted(scores: Floats) -> Floats:
    """The Elo that expects each bot's total of these scores."""
    strength = np.zeros(len(scores))
    for _ in range(60):
        expected = 1 / (1 + np.exp(strength - strength[:, None]))
        strength += 0.8 * (scores - expected).sum(axis=1) / (expected * expected.T).sum(axis=1)
    return strength * ELO_PER_LOGIT
