"""The table as a person rearranges it during one turn."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from referee.errors import IllegalMoveError
from referee.games.tiles._best import MOST_TILES
from referee.games.tiles._search import solve
from referee.games.tiles._sets import value_of_set
from referee.games.tiles._tiles import JOKER, by_number, names


class Pick(NamedTuple):
    tile: str
    source: int | None
    """The number of the set to take it from, if the person named one."""


class Draft(NamedTuple):
    """Rows are numbered from 1 and need not be sets. An emptied row stays, so no number shifts."""

    rack: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]

    def table(self) -> list[list[str]]:
        return [list(row) for row in self.rows if row]

    def moved(self, picks: Iterable[Pick], target: int | None) -> "Draft":
        """The draft with some tiles moved to the row `target`, or to a new one."""
        rack, rows = list(self.rack), [list(row) for row in self.rows]
        if target is None:
            rows.append([])
            target = len(rows)
        else:
            self._check_row(target)
        tiles = []
        for tile, source in picks:
            if source is None and tile in rack:
                rack.remove(tile)
            else:
                rows[self._holder(tile, source, rows, target) - 1].remove(tile)
            tiles.append(tile)
        rows[target - 1] += tiles
        parts = [sorted_into_sets(row) for row in rows]
        settled = [first for first, *_ in parts] + [row for _, *rest in parts for row in rest]
        return Draft(tuple(rack), tuple(map(tuple, settled)))

    def _check_row(self, number: int) -> None:
        if not 1 <= number <= len(self.rows):
            raise IllegalMoveError(f"there is no set {number}")

    def _holder(self, tile: str, named: int | None, rows: list[list[str]], target: int) -> int:
        if named is not None:
            self._check_row(named)
            if tile not in rows[named - 1]:
                raise IllegalMoveError(f"{tile} is not in set {named}, {names(rows[named - 1])}")
            return named
        holders = [n for n, row in enumerate(rows, 1) if tile in row and n != target]
        if not holders:
            raise IllegalMoveError(f"there is no {tile} to take from your rack or another set")
        if len(holders) > 1:
            choices = " or ".join(f"{tile}@{number}" for number in holders)
            raise IllegalMoveError(f"{tile} is in two sets; type {choices}")
        return holders[0]


def sorted_into_sets(row: list[str]) -> list[list[str]]:
    """The row in a valid order, or split into sets. A valid order stays: it places the jokers."""
    if not row or value_of_set(tuple(row)):
        return [row]
    orders = _orders(row)
    if value_of_set(best := max(orders, key=value_of_set)):
        return [list(best)]
    return solve(Counter(row), Counter(), MOST_TILES).sets or [by_number(row)]


def _orders(row: Sequence[str]) -> list[tuple[str, ...]]:
    """Rising order, with the jokers in every place."""
    orders = [tuple(tile for tile in by_number(row) if tile != JOKER)]
    for _ in range(row.count(JOKER)):
        orders = [(*o[:at], JOKER, *o[at:]) for o in orders for at in range(len(o), -1, -1)]
    return orders
