"""What a user is waiting for, and about how long it will take."""

from bisect import bisect
from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ladder.jobs import processes
from ladder.jobs.jobs import TABLES
from ladder.jobs.models import Job
from ladder.jobs.shares import USER, share_of
from ladder.matches.models import StoredMatch


class Waiting(NamedTuple):
    bot_id: int | None
    match_id: int | None
    duel_id: int | None
    has_begun: bool
    may_cancel: bool
    progress: float
    seconds_left: float | None
    """None while no worker is running."""


def waiting_for(session: Session, user_id: int) -> list[Waiting]:
    """The user's checks and matches, the soonest done first.

    Shares take turns, and so do the jobs of one share. So by the time that a job has had all the
    seconds it needs, each of its rivals has had as many, or has finished.
    """
    share = share_of(USER, user_id)
    own = session.execute(
        select(Job, StoredMatch.duel_id, StoredMatch.requester_id)
        .outerjoin(StoredMatch, StoredMatch.id == Job.match_id)
        .where(Job.share == share, Job.trial_id.is_(None))  # A trial has a page that waits.
        .order_by(Job.seconds_left, Job.id)
    ).all()
    others = select(func.sum(Job.seconds_left)).where(Job.share != share, Job.queue != TABLES)
    own_use = _used_by(job.seconds_left for job, _, _ in own)
    others_use = _used_by(session.scalars(others.group_by(Job.share)))
    workers = sum(process.role == processes.WORKER for process in processes.alive(session))

    def estimate(job: Job) -> float:
        ours = own_use(job.seconds_left)
        return max(job.seconds_left, (ours + others_use(ours)) / workers)

    return [
        Waiting(
            job.bot_id,
            job.match_id,
            duel_id,
            has_begun=bool(job.lease or job.progress),
            may_cancel=requester_id == user_id,
            progress=job.progress,
            seconds_left=estimate(job) if workers else None,
        )
        for job, duel_id, requester_id in own
    ]


def _used_by(needs: Iterable[float]) -> Callable[[float], float]:
    """Gives the seconds that all use together, when each may have up to so many.

    >>> _used_by([1, 5, 100])(10)
    16
    """
    ordered = sorted(needs)
    sums = [0, *accumulate(ordered)]

    def used(each: float) -> float:
        done = bisect(ordered, each)
        return sums[done] + each * (len(ordered) - done)

    return used
