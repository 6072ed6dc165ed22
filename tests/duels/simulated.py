"""A simulated duel with a known Elo difference, for the tests and the benchmark."""

import numpy as np

from referee.stats.sequential import DEFAULT_MARGIN, Standing, judge
from tests.ratings.simulated import outcome_chances


def duel(
    lead: float, ties: float, seed: int, batch: int, margin: float = DEFAULT_MARGIN
) -> Standing:
    dice, totals = np.random.default_rng(seed), np.zeros(3, int)
    while True:
        totals += dice.multinomial(batch, outcome_chances(lead, ties))
        wins, draws, losses = totals.tolist()
        standing = judge(wins, draws, losses, margin)
        if standing.verdict != "undecided":
            return standing
