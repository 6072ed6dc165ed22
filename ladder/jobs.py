"""Leases on work. The database is the truth; a message only says where to look."""

import secrets
import time
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import ColumnElement, and_, delete, or_, select, update
from sqlalchemy.orm import Session

from ladder.database import now
from ladder.models import FAILED, QUEUED, REJECTED, RUNNING, Bot, Job, StoredMatch, StoredTable

TABLES, CHECKS, URGENT, MATCHES = QUEUES = ("tables", "checks", "urgent", "matches")
"""In the order that workers serve them."""

_RETRY_SECONDS = 1
_LOST_SECONDS = 3
"""A job rung this long ago, whose queue is now empty, has lost its message."""
_RING_AGAIN_SECONDS = 120
_RINGS_AT_ONCE = 200


class Lease(NamedTuple):
    job_id: int
    token: str
    bot_id: int | None
    match_id: int | None
    table_id: int | None = None

    def __str__(self) -> str:
        if self.table_id:
            return f"table {self.table_id}"
        return f"match {self.match_id}" if self.match_id else f"check of bot {self.bot_id}"


def claim(session: Session, job_id: int, seconds: float) -> Lease | None:
    """None if the job is done or held, as when a message comes twice."""
    token = secrets.token_hex(16)
    claimed = session.execute(
        update(Job)
        .where(Job.id == job_id, Job.held_until.is_(None))
        .values(lease=token, held_until=now(session) + seconds, attempts=Job.attempts + 1)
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
    """Whether the lease still held. Store the results in this transaction, and only if it did."""
    return session.scalar(delete(Job).where(_held(lease)).returning(Job.id)) is not None


def give_back(session: Session, lease: Lease, error: str | None) -> None:
    """After our own failure, or with no error when the worker is stopping, which is no attempt."""
    job = session.scalar(select(Job).where(_held(lease)).with_for_update())
    if job is None:
        return
    job.attempts -= error is None
    job.lease, job.error = None, error
    job.held_until = now(session) + (_RETRY_SECONDS * job.attempts if error else 0)
    _set_match_status(session, job.match_id, QUEUED)


def overdue(session: Session) -> list[Job]:
    lapsed = select(Job).where(Job.held_until < now(session))
    return list(session.scalars(lapsed.with_for_update(skip_locked=True)))


def requeue_overdue(session: Session, most_attempts: int) -> None:
    """Take back lapsed leases, and set aside what has failed every time."""
    for job in overdue(session):
        if job.attempts >= most_attempts:
            _set_aside(session, job)
            continue
        job.lease = job.held_until = job.rung_at = None
        job.queue = TABLES if job.table_id else CHECKS if job.bot_id else URGENT
        _set_match_status(session, job.match_id, QUEUED)


def to_ring(session: Session, empty_queues: Collection[str]) -> list[Job]:
    """The waiting jobs that have had no message yet, or may have lost it."""
    present = now(session)
    silent = or_(
        Job.rung_at.is_(None),
        Job.rung_at < present - _RING_AGAIN_SECONDS,
        and_(Job.rung_at < present - _LOST_SECONDS, Job.queue.in_(empty_queues)),
    )
    waiting = select(Job).where(Job.held_until.is_(None), silent)
    order = (Job.queue != TABLES, Job.queue != CHECKS, Job.queue != URGENT, Job.id)
    return list(session.scalars(waiting.order_by(*order).limit(_RINGS_AT_ONCE)))


def mark_rung(session: Session, job_ids: Collection[int]) -> None:
    session.execute(update(Job).where(Job.id.in_(job_ids)).values(rung_at=now(session)))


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
    elif job.table_id is not None:
        table = session.get_one(StoredTable, job.table_id)
        table.error = reason
        table.touch()
    else:
        match = session.get_one(StoredMatch, job.match_id)
        match.status, match.error, match.finished_at = FAILED, reason, time.time()
    session.delete(job)
