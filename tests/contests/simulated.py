"""Simulated finals between bots of known strength, for the tests and the benchmark."""

from collections import Counter

import numpy as np

from ladder.contests.schedule import tables
from ladder.contests.scoreboard import Finalist, Scoreboard
from referee.records.outcome import Outcome
from referee.stats import ANCHOR_ELO, ELO_PER_LOGIT, Floats


def finalists(count: int) -> list[Finalist]:
    return [
        Finalist(entrant=f"{bot:03}", version=1, file="bot.py", sha256="", uploaded_at="")
        for bot in range(count)
    ]


def simulate(payoffs: Floats) -> Outcome:
    """A match from each bot's (row) payoff on each deal."""
    patterns = list(map(tuple, (payoffs[None] > payoffs[:, None]).sum(axis=1).T.tolist()))
    tallies = [(pattern, deals, deals) for pattern, deals in Counter(patterns).items()]
    return Outcome(patterns, tallies, [0] * len(payoffs), [])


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
