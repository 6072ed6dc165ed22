"""A final's standings.

The Elo is the ladder's fit, moved so that the field averages 1500. The ladder's errors would be too
small here: every table plays the same deals, so a deal that suits one bot suits it against all its
opponents. The sandwich H⁻¹ B H⁻¹ of `referee.stats._fit` is therefore worked out a second time,
with all the results of one deal as one observation, and the larger of the two errors is used. The
ladder's is the larger for forfeits, for unbeaten bots and for those that always tie.

In a final of rounds each match has deals of its own, but a lucky bot goes on to meet lucky ones,
which stretches a plain fit. A Bayesian fit is not misled by how its pairings were chosen, so the
prior is made as wide as the field itself.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from pydantic import BaseModel

from ladder.contests.schedule import METHOD
from referee.payoffs import MeanPayoff, PayoffSums
from referee.records.outcome import Outcome
from referee.scoring import pair_score
from referee.stats import (
    ANCHOR_ELO,
    DEFAULT_PRIOR,
    ELO_PER_LOGIT,
    MAX_ERROR,
    Z95,
    Floats,
    Rating,
    Tally,
    TallyColumns,
    covariance_from_average,
    fit_tallies,
    rank_ranges,
)

_MOST_PRIOR = 8


class Finalist(BaseModel):
    entrant: str
    version: int
    file: str
    sha256: str
    uploaded_at: str


class Placed(Finalist):
    rank: int
    tied: bool
    best_rank: int
    worst_rank: int
    elo: float
    low: float
    high: float
    deals: int
    fouls: int
    mean_payoff: float | None = None
    payoff_low: float | None = None
    payoff_high: float | None = None


class Scoreboard:
    """Takes the matches one at a time, and keeps only their sums."""

    def __init__(
        self,
        finalists: Sequence[Finalist],
        deals: int,
        in_rounds: bool = False,
        method: int = METHOD,
    ) -> None:
        self._in_rounds, self._method = in_rounds, method
        self._finalists, count = finalists, len(finalists)
        self._tallies: list[Tally] = []
        self._fouls = [0] * count
        self._points = np.zeros((count, deals))
        self._meetings = np.zeros((count, count))
        self._voids: list[tuple[int, int, Sequence[int]]] = []
        """Pairs, with the deals on which a third bot's foul left them no result."""
        self._payoffs = [PayoffSums()] * count
        self._paid, self._paid_tables = np.zeros((count, deals)), np.zeros((count, deals))
        """In a round robin: each bot's payoffs on each deal, and at how many tables it got them."""

    def add(self, table: Sequence[int], outcome: Outcome) -> None:
        self._tallies += (Tally(tuple(table), *tally) for tally in outcome.tallies)
        for bot, fouls in zip(table, outcome.fouls, strict=True):
            self._fouls[bot] += fouls
        if self._in_rounds:
            for seat, bot in enumerate(table):
                own = (row[seat] for row in outcome.payoffs if row)
                self._payoffs[bot] = self._payoffs[bot].plus(own)
        else:
            self._add_by_deal(table, outcome)

    def _add_by_deal(self, table: Sequence[int], outcome: Outcome) -> None:
        if paid := {deal: row for deal, row in enumerate(outcome.payoffs) if row}:
            cells = np.ix_(table, list(paid))
            self._paid[cells] += np.transpose(list(paid.values()))
            self._paid_tables[cells] += 1
        for (seat, bot), (other_seat, other) in combinations(enumerate(table), 2):
            by_pattern = {p: pair_score(p, seat, other_seat) for p, _, _ in outcome.tallies}
            scores = np.array([by_pattern[pattern] for pattern in outcome.patterns], float)
            void = np.isnan(scores)
            self._points[bot] += np.where(void, 0, scores)
            self._points[other] += np.where(void, 0, 1 - scores)
            self._meetings[[bot, other], [other, bot]] += 1
            if void.any():
                self._voids.append((bot, other, np.flatnonzero(void).tolist()))

    def standings(self) -> list[Placed]:
        """The standings, the best entry first."""
        tallies, count = TallyColumns.of(self._tallies), len(self._finalists)
        ratings, elo = self._fit(tallies, DEFAULT_PRIOR)
        if self._in_rounds:
            prior = _prior_like(elo)
            ratings, elo = self._fit(tallies, prior)
            covariance = covariance_from_average(tallies, elo, prior)
        else:
            covariance = self._covariance_by_deal(elo / ELO_PER_LOGIT)
        by_deal = covariance.diagonal()
        ranks = rank_ranges(ratings, by_deal[:, None] + by_deal - 2 * covariance)
        own = np.array([rating.error for rating in ratings.values()]) ** 2
        from_average = own * (1 - 2 / count) + own.sum() / count**2
        margin = Z95 * np.sqrt(np.maximum(from_average, by_deal)).clip(0, MAX_ERROR)
        intervals = np.round(ANCHOR_ELO + np.array([elo, elo - margin, elo + margin]).T, 1)
        shared = np.bincount([rank.rank for rank in ranks.values()])
        rows = [
            Placed(
                **self._finalists[bot].model_dump(),
                **dict(zip(("elo", "low", "high"), intervals[bot].tolist(), strict=True)),
                rank=rank.rank,
                tied=bool(shared[rank.rank] > 1),
                best_rank=rank.best,
                worst_rank=rank.worst,
                deals=ratings[bot].deals,
                fouls=self._fouls[bot],
                **self._mean_payoff(bot)._asdict(),
            )
            for bot, rank in ranks.items()
        ]
        return sorted(rows, key=lambda row: (row.rank, -row.elo, row.entrant))

    def _fit(self, tallies: TallyColumns, prior: float) -> tuple[dict[int, Rating], Floats]:
        """The ratings in the order of the finalists, and their distances from the average."""
        ratings = dict(sorted(fit_tallies(tallies, 0, prior).items()))
        if not self._method:  # It made no allowance for routs.
            ratings = {bot: rating._replace(lead=0) for bot, rating in ratings.items()}
        elo = np.array([rating.elo for rating in ratings.values()])
        return ratings, elo - elo.mean()

    def _mean_payoff(self, bot: int) -> MeanPayoff:
        if not self._method:
            return MeanPayoff()
        if self._in_rounds:
            return self._payoffs[bot].mean()
        was_paid = self._paid_tables[bot] > 0
        by_deal = self._paid[bot, was_paid] / self._paid_tables[bot, was_paid]
        return PayoffSums().plus(by_deal.tolist()).mean()

    def _covariance_by_deal(self, strength: Floats) -> Floats:
        """The covariance of the bots' distances from the average, in Elo squared."""
        expected = 0.5 + np.tanh((strength[:, None] - strength) / 2) / 2
        deals = self._points.shape[1]
        results = self._meetings * deals
        surplus = self._points - (self._meetings * expected).sum(axis=1, keepdims=True)
        for bot, other, void in self._voids:
            for one, two in ((bot, other), (other, bot)):
                surplus[one, void] += expected[one, two]
                results[one, two] -= len(void)
        surplus -= surplus.mean(axis=1, keepdims=True)
        weights = results * expected * expected.T
        prior = DEFAULT_PRIOR / 4 / np.cosh(strength / 2) ** 2
        moved = np.linalg.solve(np.diag(weights.sum(axis=1) + prior) - weights, surplus)
        moved -= moved.mean(axis=0)
        # Few deals estimate a variance poorly, so widen by Student's t over z, to second order.
        freedom = max(deals - 1, 1)
        widening = 1 + 1.21 / freedom + 1.44 / freedom**2
        covariance: Floats = moved @ moved.T * (ELO_PER_LOGIT * widening) ** 2 * deals / freedom
        return covariance


def _prior_like(elo: Floats) -> float:
    """The tied deals that weigh as much as knowing the field's spread.

    The quartiles give the spread, so that a few broken bots do not widen it. A deal's score has a
    variance of about 3/16, counting ties, and so a spread of s in log odds is worth 3 / s² deals.
    """
    spread = np.ptp(np.quantile(elo, [0.25, 0.75])) / 1.349 / ELO_PER_LOGIT
    return float(np.clip(3 / max(spread, 0.01) ** 2, DEFAULT_PRIOR, _MOST_PRIOR))
