"""Fills in the other racks and the pool from a view.

A player may draw even when a play exists, so the moves say nothing certain about a rack, and any
split of the unseen tiles will do.
"""

from collections import Counter
from random import Random

from referee.games._dealing import impossible_view, in_random_order
from referee.games.tiles._tiles import COPIES, deck, tally
from referee.games.tiles._view import TilesView, Turn

_ALL_TILES = [Counter(deck(jokers)) for jokers in range(COPIES + 1)]


def sample_tiles(view: TilesView, rng: Random) -> tuple[list[list[str]], list[str]]:
    """The racks and the pool."""
    unseen = in_random_order(
        (_ALL_TILES[view.jokers] - tally([*view.table, view.hand])).elements(), rng
    )
    if len(unseen) != view.pool_size + sum(view.rack_sizes) - len(view.hand):
        raise impossible_view()
    racks = [
        list(view.hand) if seat == view.you else [unseen.pop() for _ in range(size)]
        for seat, size in enumerate(view.rack_sizes)
    ]
    return racks, unseen


def sample_history(view: TilesView, seat: int, rack: list[str], rng: Random) -> list[Turn]:
    """The history as `seat` knows it, with draws that lead to `rack`."""
    history = list(view.history)
    if seat == view.you:
        return history
    held, hidden_draw = rack[:], Turn(view.you, "draw", ())
    for place in reversed(range(len(history))):
        who, action, tiles = history[place]
        if who == view.you and action == "draw":
            history[place] = hidden_draw
        elif who == seat and action == "draw":
            history[place] = Turn(seat, "draw", (held.pop(),))
        elif who == seat:
            for tile in tiles:
                held.insert(int(rng.random() * (len(held) + 1)), tile)
    return history
