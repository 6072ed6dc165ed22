"""Ranks, shared by bots whose ratings do not differ significantly.

One bot is clearly ahead of another when its lead passes z standard errors of the difference.
Bonferroni's bound over all pairs sets z, so that 19 boards in 20 hold no false claim at all.
After a rout the errors are lopsided: see `referee.stats._routs`.
"""

from collections.abc import Mapping
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from referee.stats._routs import room_to_rise
from referee.stats._scale import Floats, Name, Rating


class Rank(NamedTuple):
    """A place on the board, shared by bots that cannot be told apart, and its plausible range."""

    rank: int
    best: int
    worst: int


def rank_ranges(
    ratings: Mapping[Name, Rating], variances: Floats | None = None
) -> dict[Name, Rank]:
    """The ranks of these bots among themselves, from the highest Elo down.

    Bots share a rank until one comes that is clearly behind one of them. `variances` holds a
    second estimate of each difference's variance, in the order of `ratings`; the larger counts.

    >>> elos = {"a": 1700, "b": 1505, "c": 1500}
    >>> ranks = rank_ranges({bot: Rating(e, e - 20, e + 20, 900, 10) for bot, e in elos.items()})
    >>> ranks["a"], ranks["c"]
    (Rank(rank=1, best=1, worst=1), Rank(rank=2, best=2, worst=3))
    """
    # Among equal ratings the smallest error goes first, so that no new rank can start between them.
    order = sorted(ratings, key=lambda name: (-ratings[name].elo, ratings[name].error))
    count = len(order)
    columns = np.array([ratings[name] for name in order], float).reshape(-1, len(Rating._fields))
    elo, _, _, deals, error, over_opponents = columns.T.copy()
    z = -NormalDist().inv_cdf(0.05 / max(2, count * (count - 1)))
    up, down = (room_to_rise(way * over_opponents, error, deals, z) ** 2 for way in (1, -1))
    index = {name: number for number, name in enumerate(ratings)}
    given = [index[name] for name in order]
    ranks = {}
    leader = 0
    for place, name in enumerate(order):
        squared = np.append(down[:place] + up[place], up[place:] + down[place])
        if variances is not None:
            squared = np.maximum(squared, z**2 * variances[given[place], given])
        lead, margin = elo - elo[place], np.sqrt(squared)
        ahead, behind = lead > margin, lead < -margin
        if ahead[leader:place].any():
            leader = place
        ranks[name] = Rank(leader + 1, 1 + int(ahead.sum()), count - int(behind.sum()))
    return ranks
