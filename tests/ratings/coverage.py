"""Simulates how often intervals and ranges of ranks hold the true values."""

import statistics
from itertools import combinations
from typing import NamedTuple

import numpy as np

from referee.stats import rank_ranges
from tests.ratings.simulated import Ladder


class Setting(NamedTuple):
    """Every table of the bots plays `deals`. The anchor stands `gap` below the field's centre."""

    seats: int = 2
    ties: float = 0
    deals: int = 100
    bots: int = 6
    spread: float = 80
    gap: float = 0


SETTINGS = {
    "two seats, 5% ties": Setting(ties=0.05),
    "two seats, 80% ties": Setting(ties=0.8),
    "two seats, 95% ties, close bots": Setting(ties=0.95, spread=5),
    "two seats, 20 deals in all": Setting(ties=0.3, deals=20, bots=2),
    "two seats, anchor 800 below the field": Setting(deals=200, gap=800),
    "two seats, anchor 1,200 below the field": Setting(deals=200, gap=1200),
    "two seats, anchor 1,400 below the field": Setting(deals=200, gap=1400),
    "two seats, anchor 1,600 below the field": Setting(deals=200, gap=1600),
    "two seats, anchor 1,800 below the field": Setting(deals=200, gap=1800),
    "two seats, anchor 2,400 below the field": Setting(deals=200, gap=2400),
    "four seats": Setting(seats=4, deals=20),
    "four seats, one table": Setting(seats=4, bots=4),
}


def coverage(setting: Setting, runs: int) -> tuple[float, float]:
    """The shares of intervals that hold the true rating, and of boards with every range right."""
    intervals, boards = [], []
    for seed in range(runs):
        others = np.random.default_rng([seed, 1]).normal(0, setting.spread, setting.bots - 1)
        ladder = Ladder([1500, *(1500 + setting.gap + others)], seed, setting.ties)
        for table in combinations(range(setting.bots), setting.seats):
            ladder.play(table, setting.deals)
        boards.append(ranges_hold(ladder))
        intervals += ladder.covered()
    return statistics.fmean(intervals), statistics.fmean(boards)


def ranges_hold(ladder: Ladder) -> bool:
    return all(
        rank.best <= 1 + sum(elo > ladder.elos[bot] for elo in ladder.elos) <= rank.worst
        for bot, rank in rank_ranges(ladder.refit()).items()
    )


def identical_ranks(bots: int, seed: int) -> list[int]:
    """The ranks of equal bots that have each played about 200 deals."""
    ladder = Ladder([1500] * bots, seed, ties=0.3)
    for _ in range(5 * bots):
        ladder.play(ladder.chance.sample(range(bots), 2), 20)
    return [rank.rank for rank in rank_ranges(ladder.refit()).values()]
