"""Drops the records and logs of old ladder matches. Ratings come from the totals, which stay."""

from sqlalchemy import delete, select, update

from ladder.bots.models import Bot
from ladder.matches.models import Entry, StoredMatch, StoredRecord
from ladder.storage.database import Database, now

BATCH = 200


def prune(database: Database, days: float) -> int:
    """Drops one batch of records, so that other writers never wait long, and returns how many."""
    with database.read() as session:
        old = (StoredMatch.rated, StoredMatch.finished_at < now(session) - days * 86400)
        practice = (
            select(Entry)
            .join(Bot)
            .where(Entry.match_id == StoredMatch.id, Bot.contest_id.is_not(None))
        )
        kept = select(StoredRecord.match_id).join(StoredMatch).where(*old, ~practice.exists())
        ids = list(session.scalars(kept.limit(BATCH)))
    if ids:
        with database.write() as session:
            session.execute(delete(StoredRecord).where(StoredRecord.match_id.in_(ids)))
            session.execute(update(Entry).where(Entry.match_id.in_(ids)).values(log=None))
    return len(ids)
