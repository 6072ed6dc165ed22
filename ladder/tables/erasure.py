"""Removes a deleted account from the tables."""

import json

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ladder.bots.models import Bot
from ladder.tables.holders import holders_of, store_holders, vacate
from ladder.tables.models import Seat, StoredTable


def remove_from_tables(session: Session, user_id: int) -> None:
    """Its tables close, its seats are left open, and what its bots wrote is dropped."""
    session.execute(delete(StoredTable).where(StoredTable.host_id == user_id))
    changed_hands = session.scalars(select(Seat).where(Seat.holders.is_not(None)))
    earlier = {s.table_id for s in changed_hands if user_id in (h.user_id for h in holders_of(s))}
    sits = StoredTable.seats.any(Seat.user_id == user_id)
    sat_at = select(StoredTable).where(sits | StoredTable.id.in_(earlier))
    for table in session.scalars(sat_at.with_for_update(key_share=True)).all():
        for seat in table.seats:
            _forget(seat, user_id)
        table.notices = []  # They hold names.
        table.touch()
    own = set(map(str, session.scalars(select(Bot.id).where(Bot.owner_id == user_id))))
    for seat in session.scalars(select(Seat).where(Seat.reports.is_not(None))).all() if own else ():
        reports = json.loads(seat.reports or b"{}")
        if own & reports.keys():
            seat.reports = json.dumps({b: r for b, r in reports.items() if b not in own}).encode()


def _forget(seat: Seat, user_id: int) -> None:
    if seat.user_id == user_id:
        vacate(seat, "left")
        seat.user_id = None
    holders = holders_of(seat)
    for at, holder in enumerate(holders):
        if holder.user_id == user_id:
            holders[at] = holder._replace(name="A deleted account", user_id=None)
            store_holders(seat, holders)
