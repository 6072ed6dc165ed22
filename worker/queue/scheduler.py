"""The scheduler: takes back lapsed leases, queues the next matches, and notifies the workers."""

import logging
import time
from collections.abc import Callable

from ladder.accounts import throttle
from ladder.bots.listings import queue_listing_job
from ladder.contests.finals import advance_finals
from ladder.duels.duels import advance_duels
from ladder.jobs import jobs, processes
from ladder.matches import pruning
from ladder.ratings.planner import Planner
from ladder.settings import Settings
from ladder.storage.changes import ChangeWatch
from ladder.storage.database import Database
from ladder.tables.lobby import expire
from worker.queue.broker import Notifier
from worker.queue.heartbeat import registered

log = logging.getLogger(__name__)

_TICK_SECONDS = 0.1
_SWEEP_SECONDS = 1
_TIDY_SECONDS = 60


class Scheduler:
    def __init__(self, settings: Settings) -> None:
        self._least_workers = settings.workers if "workers" in settings.model_fields_set else 0
        # The planners read `workers` from this copy, which each sweep sets to the live count.
        self._settings = settings = settings.model_copy()
        self._database = Database(settings)
        self._watch = ChangeWatch(self._database)
        self._notifier = Notifier(settings)
        self._planner = Planner(self._database, settings)
        self._errors: dict[str, str] = {}
        self._next_sweep = self._next_tidying = self._grace_until = 0.0

    def run(self) -> None:
        with registered(self._database, processes.SCHEDULER, self._settings.lease_seconds):
            while True:
                self.tick()
                time.sleep(_TICK_SECONDS)

    def tick(self) -> None:
        """Does nothing unless the database changed or a timer is due.

        The sweep, once a second, notices what depends on time alone, such as a deadline.
        """
        sweeping = time.monotonic() >= self._next_sweep
        tidying = time.monotonic() >= self._next_tidying
        if not (self._watch.changed() or sweeping or tidying or self._has_work_left()):
            return
        if sweeping:
            self._next_sweep = time.monotonic() + _SWEEP_SECONDS
            succeeded = self._attempt("counting workers", self._count_workers)
            if succeeded and time.monotonic() >= self._grace_until:
                succeeded = self._attempt("sweeping", self._requeue)
            if not succeeded:
                # Workers could not renew their leases either, so give them time to do so.
                self._grace_until = self._next_sweep + self._settings.lease_seconds / 2
        if tidying:
            self._attempt("tidying", self._tidy)
            self._attempt("expiring tables", lambda: expire(self._database, self._settings))
        self._attempt("planning", self._planner.step)
        self._attempt("judging duels", lambda: advance_duels(self._database, self._settings))
        self._attempt("running finals", lambda: advance_finals(self._database, self._settings))
        if not self._attempt("notifying workers", lambda: self._notify(sweeping)):
            self._notifier.disconnect()

    def _has_work_left(self) -> bool:
        return bool(self._errors) or self._planner.has_postponed_fit

    def _count_workers(self) -> None:
        with self._database.read() as session:
            workers = sum(process.role == processes.WORKER for process in processes.alive(session))
        self._settings.workers = max(workers, self._least_workers)

    def _requeue(self) -> None:
        with self._database.read() as session:
            if not jobs.overdue(session):
                return
        with self._database.write() as session:
            jobs.requeue_overdue(session, self._settings.attempts)

    def _tidy(self) -> None:
        self._next_tidying = time.monotonic() + _TIDY_SECONDS
        with self._database.write() as session:
            processes.delete_expired(session)
            throttle.delete_full_buckets(session)
            queue_listing_job(session)
        days = self._settings.prune_days
        if days and pruning.prune(self._database, days) == pruning.BATCH:
            self._next_tidying = 0

    def _notify(self, sweeping: bool) -> None:
        messages = self._notifier.messages() if sweeping else {}
        with self._database.read() as session:
            waiting = dict(jobs.to_notify(session, messages))
        if waiting:
            self._notifier.notify(waiting.items())
            with self._database.write() as session:
                jobs.mark_notified(session, list(waiting))

    def _attempt(self, task: str, work: Callable[[], None]) -> bool:
        """Runs `work`, and returns whether it succeeded.

        An error that repeats is logged only once.
        """
        try:
            work()
        except Exception as error:
            message = f"{type(error).__name__}: {error}".partition("\n")[0]
            if self._errors.get(task) != message:
                log.error("%s failed, and will be tried again: %s", task, message)
            self._errors[task] = message
            return False
        if self._errors.pop(task, None):
            log.info("%s works again", task)
        return True
