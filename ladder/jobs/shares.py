"""Whose job is next. Users take turns by the time that they have had from the workers.

Each job is charged to a share: a user, a contest or a ladder. A share has a clock that runs while
a worker works for it, and the share whose clock is lowest goes next. A clock is never left more
than a few seconds behind the highest, so nobody saves up time while away, and nobody pays for long
for what they used while the workers had nothing else to do. Linux's CFS shares a CPU in this way.
"""

import time
from collections.abc import Collection, Sequence

from sqlalchemy import bindparam, case, func, insert, or_, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session, aliased

from ladder.games.versions import jobs_of, unplayable
from ladder.jobs.jobs import QUEUES, Lease
from ladder.jobs.models import Job, Share

USER, CONTEST, LADDER = "user", "contest", "ladder"
HOUR = 3600
_MOST_SECONDS_BEHIND = 10


def share_of(kind: str, key: object) -> str:
    return f"{kind} {key}"


_ELIGIBLE = or_(
    Job.id.in_(bindparam("held", expanding=True)),
    Job.held_until.is_(None)
    & Job.queue.in_(bindparam("queues", expanding=True))
    # A share has one job of each queue in a worker's memory, so it cannot fill that memory.
    & (Job.share + " " + Job.queue).not_in(bindparam("occupied", expanding=True))
    & Job.is_long.in_(bindparam("lengths", expanding=True))
    & Job.id.not_in(bindparam("passed_over", expanding=True)),
)
_LINES = (
    select(Job.share, Job.queue, func.min(Job.waiting_since).label("since"))
    .where(_ELIGIBLE)
    .group_by(Job.share, Job.queue)
    .subquery()
)
_NEXT_LINE = (
    select(_LINES)
    .outerjoin(Share, Share.name == _LINES.c.share)
    .order_by(
        func.coalesce(Share.clock, 0),
        case({queue: place for place, queue in enumerate(QUEUES)}, value=_LINES.c.queue),
        _LINES.c.since,
    )
    .limit(1)
    .subquery()
)
_NEXT_JOB = (
    select(Job.id)
    .join(_NEXT_LINE, (Job.share == _NEXT_LINE.c.share) & (Job.queue == _NEXT_LINE.c.queue))
    .where(_ELIGIBLE, Job.waiting_since == _NEXT_LINE.c.since)
    .order_by(Job.id)
    .limit(1)
)


def next_job(
    session: Session,
    queues: Sequence[str],
    paused: Collection[Lease] = (),
    has_room: bool = True,
    saved: Collection[int] = (),
) -> int | None:
    """The id of the job that a worker of these queues should turn to.

    It is one that waits, or one that the worker holds: `paused` in mid-leg, or `saved` between
    legs. Without room to pause another, a job that is known to need it is passed over.
    So are the jobs of a game that this worker lacks.
    """
    values = {
        "held": [*(job.job_id for job in paused), *saved],
        "queues": list(queues),
        "occupied": [f"{job.share} {job.queue}" for job in paused],
        "lengths": [False, has_room],
        "passed_over": jobs_of(session, unplayable(session)),
    }
    return session.connection().scalar(_NEXT_JOB, values)


_SECONDS, _HOUR = bindparam("used", type_=Share.clock.type), bindparam("now", type_=Share.hour.type)
_FLOOR = select(
    func.coalesce(func.max(aliased(Share).clock), 0) - _MOST_SECONDS_BEHIND
).scalar_subquery()
_CHARGE = (
    update(Share)
    .where(Share.name == bindparam("share"))
    .values(
        clock=case((Share.clock > _FLOOR, Share.clock), else_=_FLOOR) + _SECONDS,
        seconds=Share.seconds + _SECONDS,
        hour=_HOUR,
        this_hour=case((Share.hour == _HOUR, Share.this_hour), else_=0) + _SECONDS,
        last_hour=case(
            (Share.hour == _HOUR, Share.last_hour),
            (Share.hour == _HOUR - 1, Share.this_hour),
            else_=0,
        ),
    )
)


def charge(session: Session, share: str, seconds: float) -> None:
    values = {"share": share, "used": seconds, "now": int(time.time() // HOUR)}
    while not session.connection().execute(_CHARGE, values).rowcount:
        try:
            with session.begin_nested():
                session.execute(insert(Share).values(name=share))
        except IntegrityError:
            pass  # Another worker has just made the row.
