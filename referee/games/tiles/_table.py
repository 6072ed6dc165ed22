"""Tile rummy at a table: marks the rows that a person is arranging."""

from collections import Counter
from typing import Any

from referee.errors import IllegalMoveError, InputError
from referee.game import State
from referee.games.tiles._draft import sorted_into_sets
from referee.games.tiles._plays import check_play, sets_only_in
from referee.games.tiles._rules import TilesState
from referee.games.tiles._sets import value_of_set, why_no_set
from referee.games.tiles._tiles import checked_tile, tally
from referee.tabletop import Tabletop

_LONGEST_TIDIED = 16
"""Splitting a longer row is a search too large for a web request."""


class TilesTabletop(Tabletop):
    def review(self, state: State, seat: int, draft: Any) -> dict[str, Any]:
        """A draft is [the table's rows, the rack's rows]."""
        assert isinstance(state, TilesState)
        table, rack = _read(draft, tally([*state.table, state.racks[seat]]))
        pieces = [_sorted_if_valid(row) for row in table]
        settled = [row for rows in pieces for row in rows]
        laid = sets_only_in(settled, state.table)
        count = sum(
            value_of_set(tuple(row)) for row in laid if tally([row]) <= Counter(state.racks[seat])
        )
        try:
            check_play(state.table, state.racks[seat], settled, state.opened[seat], state.opening)
            problem = None
        except IllegalMoveError as reason:
            problem = str(reason)
        return {
            "table": [[_described(row) for row in rows] for rows in pieces],
            "rack": [_described(row) for row in rack],
            "opening": None if state.opened[seat] else {"value": count, "needed": state.opening},
            "problem": problem,
        }


def _read(draft: Any, at_hand: Counter[str]) -> list[list[list[str]]]:
    match draft:
        case [[*table], [*rack]] if all(row and type(row) is list for row in (*table, *rack)):
            parts = [[list(map(checked_tile, row)) for row in rows] for rows in (table, rack)]
            if tally([*parts[0], *parts[1]]) <= at_hand:
                return parts
    raise InputError("a draft is [table, rack], each a list of rows of the tiles that you can see")


def _sorted_if_valid(row: list[str]) -> list[list[str]]:
    """In a valid order or split into sets, if that can be done; otherwise as the person left it."""
    rows = sorted_into_sets(row) if len(row) <= _LONGEST_TIDIED else [row]
    return rows if value_of_set(tuple(rows[0])) else [row]


def _described(row: list[str]) -> dict[str, Any]:
    value = value_of_set(tuple(row))
    return {"tiles": row, "value": value, "flaw": None if value else why_no_set(row)}


TABLETOP = TilesTabletop()
