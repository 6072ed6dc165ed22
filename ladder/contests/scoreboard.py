"""A final's standings.

The Elo is the ladder's fit, moved so that the field averages 1500. The ladder's errors would be too
small here: every table plays the same deals, so a deal that suits one bot suits it against all its
opponents. The sandwich H⁻¹ B H⁻¹ of `referee.stats._fit` is therefore worked out a second time,
with all the results of one deal as one observation, and the larger of the two errors is used. The
ladder's is the larger for forfeits, for unbeaten bots and for those that always tie.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from pydantic import BaseModel

from referee.records.outcome import Outcome
from referee.scoring import pair_score
from referee.stats import (
    ANCHOR_ELO,
    DEFAULT_PRIOR,
    ELO_PER_LOGIT,
    MAX_ERROR,
    Z95,
    Floats,
    Tally,
    fit_tallies,
    rank_ranges,
)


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


class Scoreboard:
    """Takes the matches one at a time, and keeps only their sums."""

    def __init__(self, finalists: Sequence[Finalist], deals: int) -> None:
        self._finalists, count = finalists, len(finalists)
        self._tallies: list[Tally] = []
        self._fouls = [0] * count
        self._points = np.zeros((count, deals))
        self._meetings = np.zeros((count, count))
        self._voids: list[tuple[int, int, Sequence[int]]] = []
        """Pairs, with the deals on which a third bot's foul left them no result."""

    def add(self, table: Sequence[int], outcome: Outcome) -> None:
        self._tallies += (Tally(tuple(table), *tally) for tally in outcome.tallies)
        for bot, fouls in zip(table, outcome.fouls, strict=True):
            self._fouls[bot] += fouls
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
        ratings, count = fit_tallies(self._tallies, 0), len(self._finalists)
        # Published bundles were ranked with no allowance for routs.
        ratings = {bot: ratings[bot]._replace(lead=0) for bot in range(count)}
        elo = np.array([rating.elo for rating in ratings.values()])
        elo -= elo.mean()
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
            )
            for bot, rank in ranks.items()
        ]
        return sorted(rows, key=lambda row: (row.rank, -row.elo, row.entrant))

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
