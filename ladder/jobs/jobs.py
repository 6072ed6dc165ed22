"""Leases on jobs. The jobs are in the database, and a broker's message only wakes a worker."""

import logging
import secrets
import time
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import ColumnElement, and_, bindparam, delete, func, select, update
from sqlalchemy.orm import Session

from ladder.bots.models import REJECTED, Bot
from ladder.jobs.models import Job
from ladder.matches.models import FAILED, QUEUED, RUNNING, StoredMatch
from ladder.ratings.models import Ladder
from ladder.storage.database import now
from ladder.tables.models import StoredTable
from ladder.trials.models import Trial

log = logging.getLogger(__name__)

TABLES, CHECKS, URGENT, MATCHES = QUEUES = ("tables", "checks", "urgent", "matches")
"""The queues, in the order that one share's jobs are served."""
BROKER_QUEUES = (CHECKS, URGENT, MATCHES)
"""`worker.queue.tables` finds its own jobs, and no other worker may take them."""

RETRY_SECONDS = 1

# These run for every job, and building a statement takes longer than running it.
_CLAIM = (
    update(Job)
    .where(Job.id == bindparam("job"), Job.held_until.is_(None))
    .values(lease=bindparam("token"), held_until=bindparam("until"), worker=bindparam("name"))
    .values(attempts=Job.attempts + 1)
    .returning(Job.bot_id, Job.match_id, Job.table_id, Job.share, Job.queue, Job.trial_id)
)
_COMPLETE = delete(Job).where(Job.id == bindparam("job"), Job.lease == bindparam("token"))
_SET_STATUS = update(StoredMatch).where(StoredMatch.id == bindparam("match"))
_WAITING = (
    select(Job.queue, func.count())
    .where(Job.queue != TABLES, Job.held_until.is_(None))
    .group_by(Job.queue)
)


class Lease(NamedTuple):
    job_id: int
    token: str
    bot_id: int | None
    match_id: int | None
    table_id: int | None
    share: str
    queue: str
    trial_id: int | None = None

    def __str__(self) -> str:
        if self.table_id:
            return f"table {self.table_id}"
        if self.match_id:
            return f"match {self.match_id}"
        if self.trial_id:
            return f"trial {self.trial_id}"
        if self.bot_id:
            return f"check of bot {self.bot_id}"
        if self.queue == URGENT:
            return "hints at tables"
        return "search for copied code" if self.queue == MATCHES else "listing of uploads"


def claim(session: Session, job_id: int, seconds: float, worker: str = "") -> Lease | None:
    """Takes a lease on the job.

    Returns None if it is done or held, as when two workers chose it at once.
    """
    token = secrets.token_hex(16)
    values = {"job": job_id, "token": token, "until": now(session) + seconds, "name": worker}
    claimed = session.connection().execute(_CLAIM, values).first()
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
    values = {"job": lease.job_id, "token": lease.token}
    return bool(session.connection().execute(_COMPLETE, values).rowcount)


def end_turn(session: Session, lease: Lease, seconds: float, progress: float, saved: bool) -> bool:
    """Sends an unfinished job to the back of its share's line. Returns whether the lease held."""
    job = session.scalar(select(Job).where(_held(lease)).with_for_update())
    if job is None:
        return False
    job.waiting_since, job.seconds_used = time.time(), job.seconds_used + seconds
    job.progress = progress
    # With nothing to measure by, a job is taken to be half done.
    job.seconds_left = job.seconds_used * (1 / progress - 1 if progress else 1)
    if saved:  # Only failures in a row set a job aside.
        job.attempts, job.error = 1, None
    return True


def give_back(session: Session, lease: Lease, error: str | None, is_long: bool = False) -> None:
    """Releases the job. Only an `error`, which is a failure of the server, counts as an attempt."""
    job = session.scalar(select(Job).where(_held(lease)).with_for_update())
    if job is None:
        return
    job.attempts -= error is None
    job.lease, job.error, job.is_long = None, error, job.is_long or is_long
    job.held_until = now(session) + RETRY_SECONDS * job.attempts if error else None
    _mark_waiting(session, job)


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
            subjects = job.bot_id, job.match_id, job.table_id
            lapsed = Lease(job.id, job.lease, *subjects, job.share, job.queue, job.trial_id)
            log.warning("%s is taken back from %s, which stopped answering", lapsed, job.worker)
        job.lease = job.held_until = None
        _mark_waiting(session, job)


def count_waiting(session: Session, but: Collection[int] = ()) -> dict[str, int]:
    """For each of the broker's queues that has any."""
    query = _WAITING.where(Job.id.not_in(but)) if but else _WAITING
    return dict(session.connection().execute(query).all())


def fail_match(session: Session, match_id: int, reason: str, cancelled: bool = False) -> None:
    match = session.get_one(StoredMatch, match_id)
    match.status, match.error, match.finished_at = FAILED, reason, time.time()
    match.cancelled = cancelled
    if match.rated:  # So that the planner stops counting on it.
        on_ladder = Ladder.name == match.entries[0].bot.ladder
        session.execute(update(Ladder).where(on_ladder).values(revision=Ladder.revision + 1))
    if cancelled:
        log.info("match %d is cancelled: %s", match_id, reason)
    else:
        log.warning("match %d is set aside: %s", match_id, reason)


def _held(lease: Lease) -> ColumnElement[bool]:
    return and_(Job.id == lease.job_id, Job.lease == lease.token)


def _set_match_status(session: Session, match_id: int | None, status: str) -> None:
    if match_id is not None:
        session.connection().execute(_SET_STATUS, {"match": match_id, "status": status})


def _mark_waiting(session: Session, job: Job) -> None:
    """A match that has begun stays `running` between its turns."""
    if not job.progress:
        _set_match_status(session, job.match_id, QUEUED)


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
    elif job.trial_id is not None:
        trial = session.get_one(Trial, job.trial_id)
        trial.is_over, trial.error, trial.content = True, reason, None
    elif job.match_id is not None:
        fail_match(session, job.match_id, reason)
    session.delete(job)
