"""The fit and its intervals.

Model (Bradley and Terry). A bot that leads by d in log odds expects the score p = 1 / (1 + e⁻ᵈ).
The strengths maximise Σ s log p + (1 − s) log(1 − p) over every pair's score s on every deal,
so each bot's points equal its expected points. The curvature H of that sum is the Laplacian of
the pairs, with weights n p (1 − p) for n deals.

Intervals (Huber and White's sandwich). H⁻¹ would be the covariance if pairs' results were
independent wins and losses. Ties scatter less, and the pairs of one table move together. To first
order the fit's error is H⁻¹ Σ g, where g holds each bot's points less its expected points in one
observation. Observations are independent, so the covariance is H⁻¹ B H⁻¹ with B = Σ g gᵀ.

Prior. Every bot, the anchor too, has tied `prior` imaginary deals with one imaginary opponent
whose strength is fitted like any other. Ties with the anchor itself would add up over the field,
and drag a strong field down towards it.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, cast

import numpy as np

from referee.stats._covariance import ExactCovariance, SparseCovariance
from referee.stats._evidence import Evidence, Tally
from referee.stats._graph import Graph
from referee.stats._routs import interval_margins
from referee.stats._scale import (
    ANCHOR_ELO,
    ELO_PER_LOGIT,
    MAX_ERROR,
    Floats,
    Name,
    Rating,
    deal_information,
    expected_score,
)

DEFAULT_PRIOR = 0.5
_MOST_EXACT = 5000
_UNSEEN_OBSERVATIONS = 1.0
_MOST_STEPS = 200
_MIN_ERROR = 1e-3
_DECIMALS = 6  # Hides the last bits, which depend on the order of additions.


def fit(
    results: Iterable[tuple[Name, Name, int, int, int]], anchor: Name, prior: float = 0
) -> dict[Name, Rating]:
    """Ratings from rows of `(a, b, a_wins, draws, b_wins)`, with `anchor` fixed at 1500.

    `prior` is the number of imaginary tied deals that hold each bot to the field. With 0 this is
    the plain maximum-likelihood fit; where that has no finite answer, as with an unbeaten bot or
    unconnected groups, half a deal is used.

    >>> new = fit([("new", "old", 60, 20, 20)], anchor="old")["new"]
    >>> round(new.elo), round(new.low), round(new.high)
    (1647, 1582, 1712)
    """
    tallies = (
        Tally((a, b), pattern, deals, deals)
        for a, b, wins, draws, losses in results
        for pattern, deals in (((0, 1), wins), ((0, 0), draws), ((1, 0), losses))
    )
    return fit_tallies(tallies, anchor, prior)


def fit_tallies(
    tallies: Iterable[Tally],
    anchor: Name,
    prior: float = DEFAULT_PRIOR,
    start: Mapping[Name, float] | None = None,
    most_exact: int = _MOST_EXACT,
) -> dict[Name, Rating]:
    """Ratings of the anchor and every bot in `tallies`, for tables of any size.

    `start` holds the Elo of an earlier fit. It saves time and does not change the answer. With more
    than `most_exact` bots, the intervals' widths are estimated: see `referee.stats._covariance`.

    >>> fit_tallies([], "greedy")
    {'greedy': Rating(elo=1500.0, low=1500.0, high=1500.0, deals=0, error=700.0, lead=0.0)}
    """
    if not 0 <= prior < math.inf:
        raise ValueError(f"the prior must be a finite number of deals, zero or more, not {prior}")
    model = _Model(Evidence(tallies, anchor), prior)
    strength = model.maximise(cast(Mapping[Hashable, float], start or {}))
    from_anchor, from_neighbours = model.errors(strength, model.bot_count <= most_exact)
    elo = ANCHOR_ELO + ELO_PER_LOGIT * strength[: model.bot_count]
    down, up = interval_margins(elo - ANCHOR_ELO, from_anchor)
    columns = elo, elo - down, elo + up, from_neighbours, model.leads(strength)
    rows = np.round(columns, _DECIMALS).T.tolist()
    names: list[Any] = model.evidence.names
    return {
        name: Rating(elo, low, high, int(deals), error, lead)
        for name, deals, (elo, low, high, error, lead) in zip(
            names, model.evidence.bot_deals, rows, strict=True
        )
    }


class _Model:
    """The real pairs, followed by each bot's pair with the prior's imaginary opponent."""

    def __init__(self, evidence: Evidence, prior: float) -> None:
        self.evidence = evidence
        self.bot_count = count = len(evidence.names)
        self.graph = self.real = Graph(count, evidence.first, evidence.second)
        self.prior_deals = np.zeros(0)
        if prior or not self._has_finite_maximum():
            self.prior_deals = np.full(count, prior or DEFAULT_PRIOR, float)
            self.graph = Graph(
                count + 1,
                np.append(evidence.first, np.arange(count)),
                np.append(evidence.second, np.full(count, count)),
            )
        self.deals = np.append(evidence.deals, self.prior_deals)
        self.points = np.append(evidence.points, self.prior_deals / 2)

    def maximise(self, start: Mapping[Hashable, float]) -> Floats:
        """Newton's method, from the given Elo."""
        strength = np.zeros(self.graph.size)
        elo = np.array([start.get(name, ANCHOR_ELO) for name in self.evidence.names[1:]], float)
        strength[1 : self.bot_count] = np.nan_to_num((elo - ANCHOR_ELO) / ELO_PER_LOGIT).clip(-9, 9)
        for _ in range(_MOST_STEPS):
            lead = self.graph.across(strength)
            gradient = self.graph.net(self._surplus(lead))
            step = self.graph.solve(self.deals * deal_information(lead), gradient)
            longest = np.abs(self.graph.across(step)).max(initial=0)
            if longest < 1e-6:
                return strength + step
            # Curvature grows at most e-fold for each unit of lead, so this step always improves.
            strength += step * math.log1p(longest) / longest
        raise ArithmeticError(f"the ratings did not settle in {_MOST_STEPS} steps")

    def errors(self, strength: Floats, is_exact: bool) -> tuple[Floats, Floats]:
        """Each bot's standard error in Elo: against the anchor, and against its neighbours."""
        count, lead = self.bot_count, self.graph.across(strength)
        curvature = self.deals * deal_information(lead)
        scatter = np.append(self._scatter(strength), self.prior_deals / 4)
        sandwich = (ExactCovariance if is_exact else SparseCovariance)(
            self.graph, curvature, scatter
        )
        # How far the ratings would move without the prior counts as error too. It is the main
        # uncertainty between two large groups of which one wins every deal.
        pull = self._surplus(lead)
        pull[: len(self.evidence.deals)] = 0
        bias = sandwich.solve(self.graph.net(pull))[:count]
        variance = sandwich.diagonal()[:count] + bias**2

        played = self.evidence.deals > 0
        group = Graph(count, self.real.first[played], self.real.second[played]).groups()
        information = self.real.degree(curvature[: len(played)])
        main = np.flatnonzero(group == np.bincount(group, information).argmax())
        local = np.full(count, np.inf)
        if len(main) > 1:

            def covariance(weights: Floats) -> Floats:
                spread = np.zeros((len(weights), self.graph.size))
                spread[:, main] = weights
                return sandwich.times(spread)[:, main] + np.outer(weights @ bias[main], bias[main])

            local[main] = _own_variance(
                strength[main], information[main], variance[main], covariance
            )

        from_anchor = _in_elo(np.where(group == 0, variance, np.inf))
        from_anchor[0] = 0
        return from_anchor, _in_elo(local)

    def leads(self, strength: Floats) -> Floats:
        """Each bot's lead in Elo over its opponents, weighted by what each tells about it."""
        lead = self.real.across(strength)
        weights = self.evidence.deals * deal_information(lead)
        balance = self.real.net(weights * np.tanh(lead / 2)) / (self.real.degree(weights) + 1e-300)
        leads: Floats = 2 * ELO_PER_LOGIT * np.arctanh(balance.clip(-1 + 1e-9, 1 - 1e-9))
        return leads

    def _scatter(self, strength: Floats) -> Floats:
        """B, with one more decisive observation for each bot, shared out among its pairs.

        Without it, a bot that has tied every deal so far would seem to be known exactly.
        """
        deals, real = self.evidence.deals, self.real
        totals = real.degree(deals)
        share = deals / np.maximum(1, np.minimum(totals[real.first], totals[real.second]))
        deals_per_observation = self.evidence.squares / np.maximum(1, deals)
        unseen = share * deals_per_observation**2 * deal_information(real.across(strength))
        return np.add(self.evidence.scatter(strength), _UNSEEN_OBSERVATIONS * unseen)

    def _surplus(self, lead: Floats) -> Floats:
        """Each pair's points less those expected, in a form that is exact for lopsided pairs."""
        lost = self.deals - self.points
        return self.points * expected_score(-lead) - lost * expected_score(lead)

    def _has_finite_maximum(self) -> bool:
        """Whether, however the bots are split in two, each side took points from the other."""
        scored, conceded = self.evidence.points > 0, self.evidence.points < self.evidence.deals
        return self.real.reaches_all(scored, conceded) and self.real.reaches_all(conceded, scored)


def _own_variance(
    strength: Floats, information: Floats, variance: Floats, covariance: Callable[[Floats], Floats]
) -> Floats:
    """The part of each bot's variance that the bots around it do not share.

    `covariance` multiplies rows of weights by the covariance matrix. Each bot is compared with a
    weighted mean of the others near its level, and the variance of that difference is divided
    between the bot and the mean by how little is known of each.
    """
    depth = strength.max() - strength
    levels, level = np.unique(np.round(4 * depth) / 4, return_inverse=True)
    information = np.maximum(information, 1e-6)
    weights = information * (deal_information(levels[:, None] - depth) + 1e-4)
    weights /= weights.sum(axis=1, keepdims=True)
    with_mean = covariance(weights)
    own = level, np.arange(len(strength))
    apart = variance - 2 * with_mean[own] + (with_mean * weights).sum(axis=1)[level]
    # What `apart` would be if errors were independent, with the variances 1 / information.
    independent = (1 - 2 * weights[own]) / information + (weights**2 / information).sum(axis=1)[
        level
    ]
    own_part: Floats = apart / np.maximum(independent * information, 1e-12)
    return own_part


def _in_elo(variance: Floats) -> Floats:
    return (ELO_PER_LOGIT * np.sqrt(np.maximum(variance, 0))).clip(_MIN_ERROR, MAX_ERROR)
