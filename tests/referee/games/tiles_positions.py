"""Positions of tile rummy, written as text."""

from referee.games import get_game
from referee.games.tiles import parse


def sets(text):
    """Sets with slashes between them."""
    return [parse(tiles) for tiles in text.split("/") if tiles]


def arranged(racks, table="", *, pool="O12 O12 B12 B12", opened=True, play_on=False):
    state = get_game("tiles").start("7", len(racks), {"play_on": play_on})
    state.racks = [parse(rack) for rack in racks]
    state.table, state.pool, state.opened = sets(table), parse(pool), [opened] * len(racks)
    return state
