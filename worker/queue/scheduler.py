"""The scheduler: fits the ratings, queues the next matches, and runs duels and finals."""

import threading
import time
from functools import partial

from sqlalchemy import func, select

from ladder.accounts import throttle
from ladder.bots.listings import queue_listing_job
from ladder.contests.finals import advance_finals
from ladder.duels.duels import advance_duels
from ladder.duels.models import Duel
from ladder.forms import submissions
from ladder.grades.evaluations import advance_grading
from ladder.jobs import processes
from ladder.jobs.jobs import TABLES
from ladder.jobs.models import Job
from ladder.matches import pruning
from ladder.matches.models import StoredMatch
from ladder.ratings.models import Ladder
from ladder.ratings.planner import Planner
from ladder.settings import Settings
from ladder.storage.database import Database
from ladder.tables.lobby import expire
from ladder.trials import trials
from worker.queue.heartbeat import registered
from worker.queue.polling import TICK_SECONDS, Task, Trigger

_TIDY_SECONDS = 60
_NEWS = select(
    select(func.count()).where(Job.queue != TABLES).scalar_subquery(),
    select(func.max(StoredMatch.id)).scalar_subquery(),
    select(func.max(Duel.id)).scalar_subquery(),
    select(func.sum(Ladder.revision)).scalar_subquery(),
)
"""Changes when work is queued or done. Other commits, such as moves at tables, wait for a sweep."""


class Scheduler:
    def __init__(self, settings: Settings) -> None:
        self._least_workers = settings.workers if "workers" in settings.model_fields_set else 0
        # The planners read `workers` from this copy, which each sweep sets to the live count.
        self._settings = settings = settings.model_copy()
        self._database = database = Database(settings)
        self._trigger = Trigger(database)
        self._planner = Planner(database, settings)
        self._next_tidying = 0.0
        self._news: object = None
        self._reading = Task("looking for news", self._read_news)
        self._counting = Task("counting workers", self._count_workers)
        self._tasks = [
            Task("planning", self._planner.step),
            Task("judging duels", partial(advance_duels, database, settings)),
            Task("running finals", partial(advance_finals, database, settings)),
            Task("grading", partial(advance_grading, database, settings)),
            Task("tidying", self._tidy),
        ]

    def run(self) -> None:
        """Each task has a thread, so that a long one, such as ending a final, delays no other."""
        signals = [threading.Event() for _ in self._tasks]
        with registered(self._database, processes.SCHEDULER, self._settings.lease_seconds):
            for task, due in zip(self._tasks, signals, strict=True):
                threading.Thread(target=_attempt_when, args=(task, due), daemon=True).start()
            while True:
                for due in signals if self._is_due() else ():
                    due.set()
                time.sleep(TICK_SECONDS)

    def tick(self) -> None:
        """One round of `run`, in this thread."""
        for task in self._tasks if self._is_due() else ():
            task.attempt()

    def _is_due(self) -> bool:
        last_news = self._news
        if self._trigger.is_due():
            self._reading.attempt()
        if is_sweep := self._trigger.is_sweep:
            self._counting.attempt()
        return is_sweep or self._news != last_news or self._planner.has_postponed_fit

    def _read_news(self) -> None:
        with self._database.engine.connect() as connection:
            self._news = connection.execute(_NEWS).one()

    def _count_workers(self) -> None:
        with self._database.read() as session:
            workers = sum(process.role == processes.WORKER for process in processes.alive(session))
        self._settings.workers = max(workers, self._least_workers)

    def _tidy(self) -> None:
        if time.monotonic() < self._next_tidying:
            return
        self._next_tidying = time.monotonic() + _TIDY_SECONDS
        with self._database.write() as session:
            processes.delete_expired(session)
            throttle.delete_full_buckets(session)
            submissions.delete_expired(session)
            trials.delete_expired(session)
            queue_listing_job(session)
        expire(self._database, self._settings)
        days = self._settings.prune_days
        if days and pruning.prune(self._database, days) == pruning.BATCH:
            self._next_tidying = 0


def _attempt_when(task: Task, due: threading.Event) -> None:
    while due.wait():
        due.clear()
        task.attempt()
