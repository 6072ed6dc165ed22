"""Reads a table as a copy that no session tracks, in half the time that a session takes to load it.

Every move and every look at a table starts here. Only `save_boards` stores a change to a copy.
"""

from collections.abc import Sequence
from typing import Any, TypeVar

from sqlalchemy import Column, Connection, bindparam, select

from ladder.tables.models import Seat, StoredTable

Model = TypeVar("Model", StoredTable, Seat)

_OF_TABLE = list(StoredTable.metadata.tables["tables"].columns)
_OF_SEAT = [each for each in Seat.metadata.tables["seats"].columns if each.name != "reports"]
_LOCK = select(StoredTable.id).filter_by(id=bindparam("id")).with_for_update(key_share=True)
_ROWS = (
    select(*_OF_TABLE, *_OF_SEAT)
    .join_from(StoredTable, Seat)
    .where(StoredTable.id == bindparam("id"))
    .order_by(Seat.position)
)


def read_copy(connection: Connection, table_id: int, lock: bool = False) -> StoredTable | None:
    """Its seats come without their reports."""
    if lock and connection.dialect.name != "sqlite":  # There, a writer has locked everything.
        connection.execute(_LOCK, {"id": table_id})
    if not (rows := connection.execute(_ROWS, {"id": table_id}).all()):
        return None
    table, split = StoredTable(), len(_OF_TABLE)
    vars(table)["seats"] = [_filled(Seat(), _OF_SEAT, row[split:]) for row in rows]
    return _filled(table, _OF_TABLE, rows[0][:split])


def _filled(model: Model, columns: list[Column[Any]], values: Sequence[Any]) -> Model:
    vars(model).update(zip([column.name for column in columns], values, strict=True))
    return model
