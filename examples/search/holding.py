"""One idea for the search starter at tile rummy: a list of moves that holds tiles back.

A tile on the table serves the rival too. The play-outs shed every tile they can, so they never
show what holding back for many turns is worth. Put this file beside the starter, and there write
`shortlist(view)` for `legal_moves(view)`, as duel.py does.
"""

from typing import Any

from referee.games.tiles import TilesView, best_play
from referee.search import legal_moves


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
