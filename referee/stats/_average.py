"""The sandwich H⁻¹ B H⁻¹ of `referee.stats._fit`, for distances from the field's average.

Where styles matter, a bot's rating also depends on which of the field it happened to meet. That
shows as pairs whose totals stray further from the ratings than their deals explain, and the excess
is added to B as a random effect of each pair, estimated by the method of moments.
"""

from collections.abc import Iterable

import numpy as np

from referee.stats._evidence import Evidence, Tally
from referee.stats._graph import Graph
from referee.stats._scale import ELO_PER_LOGIT, Floats, deal_information, expected_score


def covariance_from_average(tallies: Iterable[Tally], elo: Floats, prior: float) -> Floats:
    """In Elo squared. The bots are numbered from 0, and `elo` has their distances."""
    evidence = Evidence(tallies, 0)
    bots, strength = np.array(evidence.names), elo / ELO_PER_LOGIT
    graph = Graph(len(elo), bots[evidence.first], bots[evidence.second])
    held = np.diag(prior * deal_information(strength))
    lead = graph.across(strength)
    information = evidence.deals * deal_information(lead)
    moves = np.linalg.inv(graph.laplacian(information) + held)
    moves -= moves.mean(axis=0)
    by_deal = evidence.scatter(strength[bots])
    surplus = evidence.points - evidence.deals * expected_score(lead)
    by_pair = information**2 * _match_up_variance(surplus, by_deal, information, len(elo))
    scatter = graph.laplacian(by_deal + by_pair) + held
    covariance: Floats = moves @ scatter @ moves.T * ELO_PER_LOGIT**2
    return covariance


def _match_up_variance(surplus: Floats, scatter: Floats, information: Floats, bots: int) -> float:
    """In log odds squared. Pairs count about equally, so the few with many deals do not rule."""
    pairs = np.count_nonzero(information)
    if pairs <= 2 * bots:  # The ratings take up most of what so few pairs could show.
        return 0
    excess, weight = surplus**2 / (1 - (bots - 1) / pairs) - scatter, 1 / (information + 1)
    return max(float(excess @ weight / (information**2 @ weight)), 0)
