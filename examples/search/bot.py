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


def act(view: TilesView) -> Any:
    moves = shortlist(view)[:12]
    if len(moves) == 1:
        return moves[0]
    rng = random.Random(random.getrandbits(64))
    stop_at = time_left() * (1 - SHARE_OF_TIME)
    totals = [0] * len(moves)
    while stop_at > 0.5 and time_left() > stop_at:
        world = sample(view, rng)
        for number, move in enumerate(moves):
            trial = world.copy()
            trial.apply(move)
            totals[number] += trial.play_out(rng)[view.you]
    return moves[totals.index(max(totals))]
