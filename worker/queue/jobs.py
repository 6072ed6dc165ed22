"""Runs checks and matches under leases, a turn at a time. `ladder.jobs.shares` says whose turn."""

import logging
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from sqlalchemy.exc import DBAPIError

from ladder.jobs import jobs, processes, shares
from ladder.settings import Settings
from ladder.storage.database import Database
from referee.errors import GameError
from sandbox.errors import SandboxError
from worker.queue import checks, matches, trials
from worker.queue.comparisons import compare_entries
from worker.queue.heartbeat import process_name, try_to_write
from worker.queue.hints import answer_hints
from worker.queue.outages import retry_during_outage
from worker.queue.turns import Run, Store
from worker.seats.fork_servers import ForkServers

log = logging.getLogger(__name__)

_RENEWALS_PER_LEASE = 4
_MOST_SECONDS_BETWEEN_RENEWALS = 1
"""A failed renewal is how a worker learns that its job was cancelled."""


class OutdatedError(Exception):
    """The service now requires another worker version than this worker has."""


class JobRunner:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.database = Database(settings)
        self._fork_servers = ForkServers()
        self._worker_version = processes.own_worker_version()
        self._runs: dict[int, Run] = {}
        """The jobs that this worker holds, by id."""
        self._closing = threading.Event()
        threading.Thread(target=self._renew_leases, daemon=True).start()

    def drain(self, queues: Sequence[str] = jobs.BROKER_QUEUES) -> None:
        """Takes turns until these queues have no job left."""
        try:
            while self.take_turn(queues):
                pass
        finally:
            self._give_back_all()
        self._fork_servers.close_idle()  # Warm fork servers take memory.

    def take_turn(self, queues: Sequence[str] = jobs.BROKER_QUEUES) -> bool:
        """Works for a few seconds on the job whose turn it is. False if there is none."""
        for lost in [run for run in self._runs.values() if run.is_lost]:
            self._drop_lost(lost)
        run = retry_during_outage("a worker", lambda: self._choose(queues))
        if run is None:
            for deleted in list(self._runs.values()):
                self._drop_lost(deleted)
            return False
        self._make_room(run)
        try:
            run.take_turn()
            is_held = retry_during_outage(run.lease, lambda: self._end_turn(run))
        except Exception as error:
            ours = isinstance(error, SandboxError)
            is_public = ours or isinstance(error, GameError)
            log.error("%s failed, and will be tried again: %s", run.lease, error, exc_info=not ours)
            try_to_write(self.database, lambda s: shares.charge(s, run.lease.share, run.seconds))
            # The reason is public, and an unexpected error's text might quote anything.
            self._give_back(run, str(error) if is_public else f"an internal {type(error).__name__}")
            return True
        if not is_held:
            self._drop_lost(run)
        elif run.is_over:
            del self._runs[run.lease.job_id]
        return True

    def close(self) -> None:
        self._give_back_all()
        self._closing.set()
        self._fork_servers.close()
        self.database.close()

    def _choose(self, queues: Sequence[str]) -> Run | None:
        paused = [run.lease for run in self._runs.values() if not run.store]
        saved = [job_id for job_id, run in self._runs.items() if run.store]
        has_room = len(paused) < self._settings.paused_jobs
        while True:
            with self.database.read() as session:
                job_id = shares.next_job(session, queues, paused, has_room, saved)
                if job_id is None:
                    return None
                if processes.required_worker_version(session) not in ("", self._worker_version):
                    raise OutdatedError
            if job_id in self._runs:
                return self._runs[job_id]
            with self.database.write() as session:
                lease = jobs.claim(session, job_id, self._settings.lease_seconds, process_name())
            if lease:
                self._runs[job_id] = Run(lease, self._work)
                return self._runs[job_id]

    def _make_room(self, chosen: Run) -> None:
        """Lets go of the jobs that any worker can go on with, and of one too many in memory.

        A worker with no room still tries a new job for one turn, which is all that most need.
        """
        paused = [run for run in self._runs.values() if run.turns and not run.store]
        if len(paused) > self._settings.paused_jobs:
            cheapest = min(paused, key=lambda run: run.unsaved_seconds)
            if cheapest is not chosen:
                self._give_back(cheapest, is_long=True)
        for run in [run for run in self._runs.values() if run.store and run is not chosen]:
            self._give_back(run)

    def _work(self, run: Run) -> Store:
        lease, database = run.lease, self.database
        if lease.match_id:
            work = partial(matches.play, database, self._fork_servers, run, lease.match_id)
        elif lease.bot_id:
            work = partial(checks.check, database, self._fork_servers, lease.bot_id)
        elif lease.trial_id:
            work = partial(trials.play, database, self._fork_servers, lease.trial_id)
        elif lease.queue == jobs.URGENT:
            work = partial(answer_hints, database, self._fork_servers)
        elif lease.queue == jobs.MATCHES:
            work = partial(compare_entries, database)
        else:
            work = partial(checks.list_uploads, database)
        return retry_during_outage(lease, work)

    def _end_turn(self, run: Run) -> bool:
        """Stores what the turn gave, and returns whether the lease still held."""
        lease = run.lease
        with self.database.write() as session:
            if run.is_lost:
                is_held = False
            elif run.is_over:
                is_held = jobs.complete(session, lease)
            else:
                is_held = jobs.end_turn(session, lease, run.seconds, run.progress, bool(run.store))
            if is_held and run.store:
                run.store(session)
            shares.charge(session, lease.share, run.seconds)
        return is_held

    def _drop_lost(self, run: Run) -> None:
        log.warning("%s: the lease had lapsed or was cancelled, so the work is dropped", run.lease)
        self._runs.pop(run.lease.job_id).close()

    def _give_back(self, run: Run, error: str | None = None, is_long: bool = False) -> None:
        self._runs.pop(run.lease.job_id).close()
        release = partial(jobs.give_back, lease=run.lease, error=error, is_long=is_long)
        try_to_write(self.database, release)

    def _give_back_all(self) -> None:
        for run in list(self._runs.values()):
            self._give_back(run)

    def _renew_leases(self) -> None:
        seconds = self._settings.lease_seconds
        pause = min(seconds / _RENEWALS_PER_LEASE, _MOST_SECONDS_BETWEEN_RENEWALS)
        while not self._closing.wait(pause):
            for run in self._runs.copy().values():
                with suppress(DBAPIError), self.database.write() as session:
                    run.is_lost = not jobs.renew(session, run.lease, seconds)
