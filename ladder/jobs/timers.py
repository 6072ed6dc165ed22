"""Keeps a clock that was set back from prolonging leases and heartbeats."""

from sqlalchemy import select, true, update

from ladder.jobs.jobs import RETRY_SECONDS
from ladder.jobs.models import Job, Process
from ladder.jobs.processes import LEASES_UNTIL_MISSED
from ladder.storage.database import Database, now
from ladder.tables.models import StoredTable

_SLACK = 5
"""The machines' clocks may differ by this many seconds."""


def correct_after_clock_change(database: Database) -> None:
    """Brings forward each stored time that lies further ahead than it can have been set."""
    settings = database.settings
    furthest = [
        (Job.held_until, max(settings.lease_seconds, RETRY_SECONDS * settings.attempts), true()),
        (Process.alive_until, LEASES_UNTIL_MISSED * settings.lease_seconds, true()),
        (StoredTable.changed_at, 0, ~StoredTable.finished),
    ]
    with database.read() as session:
        current_time = now(session)
        changes = [
            (column, current_time + seconds, which & (column > current_time + seconds + _SLACK))
            for column, seconds, which in furthest
        ]
        found = select(*(select(column).where(ahead).exists() for column, _, ahead in changes))
        if not any(session.execute(found).one()):
            return
    for column, limit, ahead in changes:
        with database.write() as session:
            session.execute(update(column.class_).where(ahead).values({column: limit}))
