"""The moves that search chooses from, and those that a play-out makes."""

from collections.abc import Iterator, Sequence

from referee.game import Move
from referee.games.tiles._best import MOST_TILES, cheapest_play
from referee.games.tiles._plays import OPENING_VALUE
from referee.games.tiles._sets import additions, extensions, find_sets, sets_within, value_of_set
from referee.games.tiles._tiles import JOKER, Table, by_colour, without
from referee.games.tiles._view import TilesView

_OF_A_KIND = 5
"""The most single sets that are listed, and the most single tiles."""


def legal_moves(view: TilesView) -> list[Move]:
    """Drawing, then plays that each place other tiles. The first of them places the most."""
    if view.asked is None or view.turn != view.you:
        return []
    plays: dict[tuple[str, ...], Move] = {}
    for table in _plays(view):
        if table:
            tiles = tuple(by_colour(tile for each in table for tile in each))
            plays.setdefault(tiles, list(map(list, table)))
    return [None, *plays.values()]


def _plays(view: TilesView) -> Iterator[Table | None]:
    table, rack, opened = view.table, view.hand, view.opened
    fullest = cheapest_play(table, rack, opened, MOST_TILES, view.opening).sets
    if not fullest:
        return
    yield fullest
    naturals = [tile for tile in rack if tile != JOKER]
    if len(naturals) < len(rack):
        yield cheapest_play(table, naturals, opened, MOST_TILES, view.opening).sets
    yield quick_play(table, rack, opened, view.opening)
    sets = [s for s in find_sets(naturals) if opened or value_of_set(tuple(s)) >= view.opening]
    for tiles in sets[:_OF_A_KIND]:
        yield [*table, tiles]
    if opened:
        for index, _, longer in extensions(table, naturals)[:_OF_A_KIND]:
            yield [*table[:index], longer, *table[index + 1 :]]


def quick_play(
    table: Table, rack: Sequence[str], opened: bool, opening: int = OPENING_VALUE
) -> Table | None:
    """Lays the most valuable set while there is one, then adds tiles. It never rearranges."""
    rest, laid = list(rack), []
    while best := max(sets_within(set(rest), rest.count(JOKER)), key=value_of_set, default=None):
        laid.append(best)
        rest = without(rest, best)
    sets = [*map(tuple, table), *laid]
    if not opened:
        return sets if sum(map(value_of_set, laid)) >= opening else None
    for index, tiles in enumerate(sets):
        while fits := [addition for addition in additions(tiles) if addition[0] in rest]:
            tile, tiles = fits[0]
            sets[index] = tiles
            rest.remove(tile)
    return sets if len(rest) < len(rack) else None
