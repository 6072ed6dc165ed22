"""The rows of the lobby's lists of tables."""

from datetime import UTC, datetime
from typing import NamedTuple

from ladder.tables.access import Person, seat_of
from ladder.tables.models import StoredTable
from ladder.tables.play import boards_of, names_at
from referee.errors import GameError, InputError


class Row(NamedTuple):
    table: StoredTable
    changed_at: datetime
    state: str
    is_your_turn: bool = False


def row_of(table: StoredTable, person: Person) -> Row:
    when, own = datetime.fromtimestamp(table.changed_at, UTC), seat_of(table, person)
    if table.finished:
        return Row(table, when, "Over")
    if own is None and any(seat.name is None for seat in table.seats):
        return Row(table, when, "A seat is free")
    try:
        with boards_of(table) as boards:
            movers = [board.mover for board in boards if board.mover]
    except (GameError, InputError):
        return Row(table, when, "Its game is not available")
    if own in movers:
        return Row(table, when, "Your turn", is_your_turn=True)
    names = [names_at(table)[seat.position] for seat in movers if seat.name]
    return Row(table, when, f"Waiting for {', '.join(names) or 'someone to sit down'}")
