"""Who may see a table, and who sits where."""

import secrets
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, bindparam, false, or_, select, text
from sqlalchemy.orm import Session, lazyload
from sqlalchemy.orm.attributes import set_committed_value

from ladder.errors import ForbiddenError, NotFoundError
from ladder.tables.copies import read_copy
from ladder.tables.holders import Holder, holders_of
from ladder.tables.models import Seat, StoredTable

_REVISION = text("SELECT revision FROM tables WHERE id = :id")
# Every turn of a bot runs these, and building a statement takes longer than running it.
_TABLE = select(StoredTable).where(StoredTable.id == bindparam("id"))
_LOCKED = _TABLE.options(lazyload(StoredTable.seats)).with_for_update(key_share=True)
_SEATS = select(Seat).where(Seat.table_id == bindparam("id")).order_by(Seat.position)


class Person(NamedTuple):
    """A guest who signs in has both fields, and keeps their seats. A stranger has neither."""

    user_id: int | None = None
    guest: str | None = None

    def sat_in(self, seat: Seat | Holder) -> bool:
        by_account = self.user_id is not None and seat.user_id == self.user_id
        return by_account or (self.guest is not None and seat.guest == self.guest)


def find_table(session: Session, table_id: int, lock: bool = False) -> StoredTable | None:
    """Without `lock` it is a copy, only to be read."""
    if not lock:
        return read_copy(session.connection(), table_id)
    terms = {"id": table_id}
    # The seats are read after the lock is won, or they might be from before another's change.
    if table := session.scalar(_LOCKED, terms):
        set_committed_value(table, "seats", session.scalars(_SEATS, terms).all())
    return table


def get_table(
    session: Session, person: Person, table_id: int, invitation: str = "", lock: bool = False
) -> StoredTable:
    """Pass `lock` before any change, so that only one transaction at a time changes the table."""
    return require_visible(find_table(session, table_id, lock), person, table_id, invitation)


def require_visible(
    table: StoredTable | None, person: Person, table_id: int, invitation: str = ""
) -> StoredTable:
    if table is None or not (
        table.listed
        or takes_part(table, person)
        or lost_seat(table, person)
        or secrets.compare_digest(invitation.encode(errors="replace"), table.invitation.encode())
    ):
        raise NotFoundError(
            f"there is no table {table_id} for you: it has closed or expired, "
            "or you need the link from its host"
        )
    return table


def is_unchanged(connection: Connection, table_id: int, revision: str) -> bool:
    return bool(connection.scalar(_REVISION, {"id": table_id}) == revision)


def seat_of(table: StoredTable, person: Person) -> Seat | None:
    return next((seat for seat in table.seats if seat.name and person.sat_in(seat)), None)


def lost_seat(table: StoredTable, person: Person) -> Seat | None:
    """The seat that was taken from the person while they were away, unless they are back in it."""
    for seat in table.seats:
        own = [holder for holder in holders_of(seat) if person.sat_in(holder)]
        if own and own[-1].ending == "replaced":
            return seat
    return None


def own_seat(table: StoredTable, person: Person) -> Seat:
    if (seat := seat_of(table, person)) is None:
        raise ForbiddenError(f"you have no seat at table {table.id}")
    return seat


def takes_part(table: StoredTable, person: Person) -> bool:
    return person.user_id == table.host_id or seat_of(table, person) is not None


def is_in_charge(table: StoredTable, person: Person) -> bool:
    """The host is in charge. Once the host has left, everyone who is seated is too."""
    host_left = seat_of(table, Person(table.host_id)) is None
    return takes_part(table, person) if host_left else person.user_id == table.host_id


def own_tables(person: Person) -> Select[StoredTable]:
    """The person's tables: those in play first, and the newest first within each group."""
    user_id, guest = person
    conditions: list[ColumnElement[bool]] = [Seat.user_id == user_id] if user_id else []
    conditions += [Seat.guest == guest] if guest else []
    seated = select(Seat.table_id).where(Seat.name.is_not(None), or_(false(), *conditions))
    mine = or_(StoredTable.id.in_(seated), StoredTable.host_id == (user_id or 0))
    return select(StoredTable).where(mine).order_by(StoredTable.finished, StoredTable.id.desc())


def listed_tables() -> Select[StoredTable]:
    """The listed tables that have a free seat."""
    wanted = (StoredTable.listed, ~StoredTable.finished, StoredTable.seats.any(Seat.name.is_(None)))
    return select(StoredTable).where(*wanted).order_by(StoredTable.id.desc())
