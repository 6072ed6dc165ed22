"""A tile rummy bot. Try it: cardhall play tiles THIS_FILE house:greedy

A tile is a string such as "R5", "K13" or "J". This bot never rearranges the table, and never
holds a tile back. Improve on that! `best_play`, from the same module, is the place to start.
"""

from referee import debugmsg
from referee.games.tiles import TilesView, extensions, find_sets, set_value


def turn(view: TilesView) -> list[list[str]] | None:
    """Return the whole new table, or None to draw."""
    rack = list(view.hand)
    table = [list(tiles) for tiles in view.table]

    value = 0
    while sets := find_sets(rack):  # the most valuable first
        table.append(sets[0])
        value += set_value(sets[0])
        for tile in sets[0]:
            rack.remove(tile)

    if not view.opened:
        return table if value >= view.opening else None

    while options := extensions(table, rack):
        index, tile, longer = options[0]
        table[index] = longer
        rack.remove(tile)

    debugmsg(5, "round %d: keeping %s", view.round, " ".join(rack))  # shown with --debug 5
    return table if len(rack) < len(view.hand) else None
