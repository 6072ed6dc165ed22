"""Playing without rearranging the table, for the house bots."""

from collections.abc import Sequence

from referee.games.tiles._best import best_play
from referee.games.tiles._sets import extensions
from referee.games.tiles._tiles import JOKER, Table, tally, without


def lay_and_extend(table: Table, rack: Sequence[str]) -> list[list[str]] | None:
    """Lay as many tiles as make sets of their own, then add to sets one tile at a time."""
    laid = best_play([], rack) or []
    rest = without(rack, tally(laid).elements())
    sets = [*map(list, table), *laid]
    while options := extensions(sets, rest):
        index, tile, longer = max(options, key=lambda option: _promise(option, rest))
        sets[index] = longer
        rest.remove(tile)
    return sets if len(rest) < len(rack) else None


def _promise(option: tuple[int, str, list[str]], rack: Sequence[str]) -> tuple[bool, bool]:
    """Jokers go last, and a tile goes where it makes room for another."""
    _, tile, longer = option
    others = [other for other in rack if other not in (tile, JOKER)]
    return tile != JOKER, bool(extensions([longer], others))
