"""Tile rummy as numbers. docs/guides/learning.md lists them."""

from collections.abc import Sequence
from typing import Any

from referee.encoding import Encoding, zeros
from referee.game import Move
from referee.games._dealing import for_last_view
from referee.games.tiles._moves import legal_moves
from referee.games.tiles._tiles import COPIES, DECK, JOKER, NUMBERS, Table, tally
from referee.games.tiles._view import TilesView

_PLACE = {tile: place for place, tile in enumerate(NUMBERS)}
_TILES = len(_PLACE)
_RACK, _TABLE, _POOL_SIZE = range(0, 3 * _TILES, _TILES)
_SEATS = _POOL_SIZE + 1
_OPENED, _RACK_SIZE, _JUST_DREW, _PER_SEAT = range(4)
_FULL_RACK = 30

_DRAW, _MOST, _MOST_NATURALS, _FEWEST, _ACTION_COUNT = range(5)


def features(view: TilesView) -> Sequence[float]:
    seats = len(view.rack_sizes)
    row = zeros(_SEATS + _PER_SEAT * seats)
    parts = [_SEATS + _PER_SEAT * ((seat - view.you) % seats) for seat in range(seats)]
    for start, sets in (_RACK, [view.hand]), (_TABLE, view.table):
        for tile, copies in tally(sets).items():
            row[start + _PLACE[tile]] = copies / COPIES
    row[_POOL_SIZE] = view.pool_size / len(DECK)
    for part, opened, size in zip(parts, view.seats_opened, view.rack_sizes, strict=True):
        row[part + _OPENED], row[part + _RACK_SIZE] = opened, min(size / _FULL_RACK, 1.0)
    for turn in view.history[-seats:]:
        row[parts[turn.who] + _JUST_DREW] = turn.action != "play"
    return row


@for_last_view  # A bot asks for the mask and then for the move, and they are slow to find.
def moves(view: TilesView) -> dict[int, Move]:
    listed: list[Any] = legal_moves(view)
    found: dict[int, Move] = {_DRAW: None} if listed else {}
    if plays := [table for table in listed if table]:
        found[_MOST], found[_FEWEST] = max(plays, key=_size), min(plays, key=_size)
    jokers = tally(view.table)[JOKER]
    if natural := [table for table in plays if tally(table)[JOKER] == jokers]:
        found[_MOST_NATURALS] = max(natural, key=_size)
    return found


def _size(table: Table) -> int:
    return sum(map(len, table))


def effect(move: Any) -> object:
    """Plays that place the same tiles are alike, however they arrange the table."""
    return move and tally(move)


ENCODING = Encoding(1, features, lambda view: _ACTION_COUNT, moves, effect)
