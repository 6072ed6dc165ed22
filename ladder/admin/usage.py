"""Who is using the workers, and which of the waiting matches are the largest."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import case, func, select
from sqlalchemy.orm import Session

from ladder.accounts.models import User
from ladder.contests.models import Contest
from ladder.jobs.jobs import TABLES
from ladder.jobs.models import Job, Share
from ladder.jobs.shares import CONTEST, HOUR, LADDER, USER
from ladder.matches.models import StoredMatch

_ROWS = 20


class Use(NamedTuple):
    who: str
    recent_seconds: float
    """In this hour of the clock and the one before."""
    seconds: float
    jobs: int
    seconds_left: float


def heaviest_users(session: Session) -> list[Use]:
    hour = int(time.time() // HOUR)
    recent = Share.this_hour + case((Share.hour == hour, Share.last_hour), else_=0)
    rows = select(Share.name, recent, Share.seconds).where(Share.hour >= hour - 1)
    used = session.execute(rows.order_by(recent.desc()).limit(_ROWS)).all()
    pending = select(Job.share, func.count(), func.sum(Job.seconds_left)).group_by(Job.share)
    waiting = {
        share: (count, left)
        for share, count, left in session.execute(pending.where(Job.queue != TABLES))
    }
    return [
        Use(_name_of(session, share), lately, total, *waiting.get(share, (0, 0.0)))
        for share, lately, total in used
    ]


def largest_requests(session: Session) -> Sequence[tuple[StoredMatch, Job, str]]:
    """The unfinished challenges and duels' blocks with the most left to play, and who asked."""
    rows = (
        select(StoredMatch, Job, User.name)
        .join(Job, Job.match_id == StoredMatch.id)
        .join(User, User.id == StoredMatch.requester_id)
    )
    return session.execute(rows.order_by(Job.seconds_left.desc()).limit(_ROWS)).all()


def _name_of(session: Session, share: str) -> str:
    kind, _, key = share.partition(" ")
    if kind == USER:
        return session.get_one(User, int(key)).name
    if kind == CONTEST:
        return f"contest {key}, {session.get_one(Contest, int(key)).name}"
    return f"the {key} ladder" if kind == LADDER else "the service itself"
