"""How the service is doing, as the admin page and the metrics show it."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ladder.bots.models import Bot
from ladder.jobs import processes
from ladder.jobs.jobs import QUEUES
from ladder.jobs.models import Job, Process
from ladder.matches.models import FAILED, StoredMatch
from ladder.storage.database import now

CANCELLED = "cancelled"


class Queue(NamedTuple):
    waiting: int = 0
    running: int = 0
    longest_wait: float = 0


@dataclass
class Health:
    queues: dict[str, Queue]
    processes: list[Process]
    matches: Counter[str]
    """The number of matches with each status, or CANCELLED."""
    bots: Counter[str]
    """The number of bots with each status."""


def health(session: Session) -> Health:
    current_time, queues = now(session), dict.fromkeys(QUEUES, Queue())
    oldest = func.min(Job.waiting_since).filter(Job.lease.is_(None))
    sizes = select(Job.queue, func.count(), func.count(Job.lease), oldest).group_by(Job.queue)
    for name, total, running, since in session.execute(sizes):
        queues[name] = Queue(
            total - running, running, max(current_time - (since or current_time), 0)
        )
    matches, bots = (
        Counter(dict(session.execute(select(status, func.count()).group_by(status)).all()))
        for status in (StoredMatch.status, Bot.status)
    )
    cancelled = select(func.count()).where(StoredMatch.status == FAILED, StoredMatch.cancelled)
    matches[CANCELLED] = session.scalars(cancelled).one()
    matches[FAILED] -= matches[CANCELLED]
    return Health(queues, processes.alive(session), matches, bots)
