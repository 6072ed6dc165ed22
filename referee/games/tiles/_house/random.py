"""Lays one set, adds one tile or draws, picked at random. Opens with sets picked at random."""

# With the default options it plays as the file with this hash did. Delete this when it does not.
# 575c0449ebf707c3bf636f238102d1828065a84f6eab04f3ea289cd46f50709f

import random

from referee.games.tiles import TilesView, extensions, find_sets, set_value
from referee.games.tiles._tiles import Table, without


def turn(view: TilesView) -> Table | None:
    if not view.opened:
        return opening(view)
    moves: list[Table | None] = [None]
    moves += [[*view.table, tiles] for tiles in find_sets(view.hand)]
    for index, _, longer in extensions(view.table, view.hand):
        moves.append([*view.table[:index], longer, *view.table[index + 1 :]])
    return random.choice(moves)


def opening(view: TilesView) -> Table | None:
    rack, laid = list(view.hand), []
    while sets := find_sets(rack):
        laid.append(random.choice(sets))
        if sum(map(set_value, laid)) >= view.opening:
            return [*view.table, *laid]
        rack = without(rack, laid[-1])
    return None
