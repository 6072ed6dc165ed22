"""Leases on jobs. The jobs are in the database, and a broker's message only wakes a worker."""

import logging
import secrets
import time
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, and_, case, delete, func, select, update
from sqlalchemy.orm import Session

from ladder.bots.models import REJECTED, Bot
from ladder.jobs.models import Job
from ladder.matches.models import FAILED, QUEUED, RUNNING, Entry, StoredMatch
from ladder.storage.database import now
from ladder.tables.models import StoredTable

log = logging.getLogger(__name__)

TABLES, CHECKS, URGENT, MATCHES = QUEUES = ("tables", "checks", "urgent", "matches")
"""The queues, in the order that workers serve them."""
BROKER_QUEUES = (CHECKS, URGENT, MATCHES)
"""`worker.queue.tables` finds its own jobs, and no other worker may take them."""

RETRY_SECONDS = 1
DISABLED = "one of its bots was disabled or deleted"


class Lease(NamedTuple):
    job_id: int
    token: str
    bot_id: int | None
    match_id: int | None
    table_id: int | None = None

    def __str__(self) -> str:
        if self.table_id:
            return f"table {self.table_id}"
        if self.match_id:
            return f"match {self.match_id}"
        return f"check of bot {self.bot_id}" if self.bot_id else "listing of uploads"


def next_job(session: Session, queues: Sequence[str]) -> int | None:
    """The id of the waiting job that a worker of these queues should take."""
    rank = case({queue: place for place, queue in enumerate(QUEUES)}, value=Job.queue)
    waiting = select(Job.id).where(Job.queue.in_(queues), Job.held_until.is_(None))
    return session.scalar(waiting.order_by(rank, Job.id).limit(1))


def claim(session: Session, job_id: int, seconds: float, worker: str = "") -> Lease | None:
    """Takes a lease on the job.

    Returns None if it is done or held, as when two workers chose it at once.
    """
    token = secrets.token_hex(16)
    claimed = session.execute(
        update(Job)
        .where(Job.id == job_id, Job.held_until.is_(None))
        .values(lease=token, held_until=now(session) + seconds, attempts=Job.attempts + 1)
        .values(worker=worker)
        .returning(Job.bot_id, Job.match_id, Job.table_id)
    ).first()
    if claimed is None:
        return None
    _set_match_status(session, claimed.match_id, RUNNING)
    return Lease(job_id, token, *claimed)


def renew(session: Session, lease: Lease, seconds: float) -> bool:
    extended = update(Job).where(_held(lease)).values(held_until=now(session) + seconds)
    return session.scalar(extended.returning(Job.id)) is not None


def complete(session: Session, lease: Lease) -> bool:
    """Deletes the job, and returns whether the lease still held.

    Store the results in the same transaction, and only if it did.
    """
    return session.scalar(delete(Job).where(_held(lease)).returning(Job.id)) is not None


def give_back(session: Session, lease: Lease, error: str | None) -> None:
    """Releases the job after a failure of the server.

    With no `error`, the worker is merely stopping, and the attempt is not counted.
    """
    job = session.scalar(select(Job).where(_held(lease)).with_for_update())
    if job is None:
        return
    job.attempts -= error is None
    job.lease, job.error = None, error
    job.held_until = now(session) + (RETRY_SECONDS * job.attempts if error else 0)
    _set_match_status(session, job.match_id, QUEUED)


def has_similar_waiting(session: Session, lease: Lease) -> bool:
    """Whether another check, or another match, is waiting for a worker."""
    kind = Job.bot_id if lease.bot_id else Job.match_id
    waiting = select(Job.id).where(kind.is_not(None), Job.held_until.is_(None))
    return session.scalar(waiting.limit(1)) is not None


def overdue(session: Session) -> list[Job]:
    lapsed = select(Job).where(Job.held_until < now(session))
    return list(session.scalars(lapsed.with_for_update(skip_locked=True)))


def requeue_overdue(session: Session, most_attempts: int) -> None:
    """Take back lapsed leases, and set aside what has failed every time."""
    for job in overdue(session):
        if job.attempts >= most_attempts:
            _set_aside(session, job)
            continue
        if job.lease:
            lapsed = Lease(job.id, job.lease, job.bot_id, job.match_id, job.table_id)
            log.warning("%s is taken back from %s, which stopped answering", lapsed, job.worker)
        job.lease = job.held_until = None
        job.queue = TABLES if job.table_id else CHECKS if job.bot_id else URGENT
        _set_match_status(session, job.match_id, QUEUED)


def count_waiting(session: Session) -> dict[str, int]:
    """For each of the broker's queues that has any."""
    waiting = select(Job.queue, func.count()).where(Job.queue != TABLES, Job.held_until.is_(None))
    return dict(session.execute(waiting.group_by(Job.queue)).all())


def cancel_work_of(session: Session, bot_ids: Collection[int]) -> None:
    """Deletes these bots' jobs. A worker that runs one loses its lease, and so stores nothing."""
    their_matches = select(Entry.match_id).where(Entry.bot_id.in_(bot_ids))
    theirs = delete(Job).where(Job.bot_id.in_(bot_ids) | Job.match_id.in_(their_matches))
    for match_id in filter(None, session.scalars(theirs.returning(Job.match_id)).all()):
        fail_match(session, match_id, DISABLED)


def fail_match(session: Session, match_id: int, reason: str) -> None:
    match = session.get_one(StoredMatch, match_id)
    match.status, match.error, match.finished_at = FAILED, reason, time.time()
    log.warning("match %d is set aside: %s", match_id, reason)


def _held(lease: Lease) -> ColumnElement[bool]:
    return and_(Job.id == lease.job_id, Job.lease == lease.token)


def _set_match_status(session: Session, match_id: int | None, status: str) -> None:
    if match_id is not None:
        session.execute(update(StoredMatch).where(StoredMatch.id == match_id).values(status=status))


def _set_aside(session: Session, job: Job) -> None:
    cause = "its worker stopped answering" if job.lease else job.error
    reason = f"the server failed {job.attempts} times, through no fault of any bot: {cause}"
    if job.bot_id is not None:
        bot = session.get_one(Bot, job.bot_id)
        bot.status, bot.error = REJECTED, f"not checked, so please upload it again; {reason}"
        log.warning("the check of bot %d is set aside: %s", bot.id, reason)
    elif job.table_id is not None:
        table = session.get_one(StoredTable, job.table_id)
        table.error = reason
        table.touch()
    elif job.match_id is not None:
        fail_match(session, job.match_id, reason)
    session.delete(job)
