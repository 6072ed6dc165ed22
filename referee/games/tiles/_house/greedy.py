"""Lays all the sets that its rack can make and extends the table's, but never rearranges."""

# With the default options it plays as the file with this hash did. Delete this when it does not.
# 59096d0fb70d5ef11c2a419d56ee2b992ae4ddd59a80a834e83f35a9b3ab32ba

from collections.abc import Sequence

from referee.games.tiles import JOKER, TilesView, best_play, extensions
from referee.games.tiles._tiles import Table, tally, without


def turn(view: TilesView) -> Table | None:
    if not view.opened:
        return best_play(view.table, view.hand, opened=False, opening=view.opening)
    return lay_and_extend(view.table, view.hand)


def lay_and_extend(table: Table, rack: Sequence[str]) -> Table | None:
    """Lay as many tiles as make sets of their own, then add to sets one tile at a time."""
    laid = best_play([], rack) or []
    rest = without(rack, tally(laid).elements())
    sets = [*map(list, table), *laid]
    while options := extensions(sets, rest):
        index, tile, longer = max(options, key=lambda option: promise(option, rest))
        sets[index] = longer
        rest.remove(tile)
    return sets if len(rest) < len(rack) else None


def promise(option: tuple[int, str, list[str]], rack: Sequence[str]) -> tuple[bool, bool]:
    """Jokers go last, and a tile goes where it makes room for another."""
    _, tile, longer = option
    others = [other for other in rack if other not in (tile, JOKER)]
    return tile != JOKER, bool(extensions([longer], others))
