"""A bot that searches. Try it: cardhall play THIS_MATCH --deals 10

For each question it imagines games that agree with all it has seen, tries every move in each, plays
them to the end, and makes the move that paid best. `ismcts(view)`, from the same module, grows a
tree instead. Improve on it: drop hopeless moves, or give `play_out` a better policy.
"""

import random
from typing import Any

from referee import time_left
from referee.search import legal_moves, sample

SHARE_OF_TIME = 0.04
"""Of the time left for this game, what one decision may take."""
RESERVE = 1.0
"""Seconds that the search leaves, since in some games even listing the moves takes time."""


def payoff(world: Any, move: Any, seat: int, rng: random.Random) -> Any:
    trial = world.copy()
    trial.apply(move)
    return trial.play_out(rng)[seat]


def act(view: Any) -> Any:
    rng = random.Random(random.getrandbits(64))
    moves = list(legal_moves(view))
    rng.shuffle(moves)  # Or every tie would go to the first, which in some games is to pass.
    moves = moves[:12]  # A long list would leave no time to judge any of it.
    if len(moves) == 1:
        return moves[0]
    stop_at = time_left() * (1 - SHARE_OF_TIME)
    totals = [0] * len(moves)
    while time_left() > max(stop_at, RESERVE):
        world = sample(view, rng)  # The same world for every move makes them easier to compare.
        payoffs = [payoff(world, move, view.you, rng) for move in moves if time_left() > RESERVE]
        if len(payoffs) == len(moves):
            totals = [total + gain for total, gain in zip(totals, payoffs, strict=True)]
    return moves[totals.index(max(totals))]
