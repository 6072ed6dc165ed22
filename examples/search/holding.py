"""The search starter with one idea added, for tile rummy: `shortlist` holds tiles back.

A tile on the table serves the rival too. The play-outs shed every tile they can, so they never
show what holding back for many turns is worth.
"""

import random
from typing import Any

from referee import time_left
from referee.games.tiles import TilesView, best_play
from referee.search import legal_moves, sample

SHARE_OF_TIME = 0.04
RESERVE = 1.0


def shortlist(view: TilesView) -> list[Any]:
    """Only draws, until the whole rack fits on the table or the end is near."""
    moves = legal_moves(view)
    table = best_play(view.table, view.hand) or []
    rack_fits = sum(map(len, table)) == sum(map(len, view.table)) + len(view.hand)
    if rack_fits and view.opened:
        return [table]
    rival = min(size for seat, size in enumerate(view.rack_sizes) if seat != view.you)
    if rack_fits or view.pool_size < 5 or rival <= (1 if view.opened else 8):
        return moves[1:] or moves  # The first move is to draw.
    return [None]


def payoff(world: Any, move: Any, seat: int, rng: random.Random) -> Any:
    trial = world.copy()
    trial.apply(move)
    return trial.play_out(rng)[seat]


def act(view: TilesView) -> Any:
    moves = shortlist(view)[:12]
    if len(moves) == 1:
        return moves[0]
    rng = random.Random(random.getrandbits(64))
    stop_at = time_left() * (1 - SHARE_OF_TIME)
    totals = [0] * len(moves)
    while time_left() > max(stop_at, RESERVE):
        world = sample(view, rng)  # The same world for every move makes them easier to compare.
        payoffs = [payoff(world, move, view.you, rng) for move in moves if time_left() > RESERVE]
        if len(payoffs) == len(moves):
            totals = [total + gain for total, gain in zip(totals, payoffs, strict=True)]
    return moves[totals.index(max(totals))]
