"""A Celery worker that runs one job at a time."""

import logging
import os
import signal
import time
import warnings
from collections.abc import Sequence
from contextlib import closing, suppress

from celery import signals
from celery.exceptions import SecurityWarning, WorkerShutdown
from sqlalchemy.exc import DBAPIError

from ladder.jobs import processes
from ladder.jobs.jobs import BROKER_QUEUES, MATCHES
from ladder.settings import Settings
from ladder.storage.database import Database
from referee.errors import Shutdown
from worker.queue.broker import TASK, make_app
from worker.queue.heartbeat import registered
from worker.queue.jobs import JobRunner, OutdatedError

log = logging.getLogger(__name__)

_POLL_SECONDS = 1
_MATCH_NICENESS = 5
"""Matches fill every core, so they get less priority than the site, checks and tables."""


class _Shutdown(Shutdown, WorkerShutdown):  # type: ignore[misc]  # Celery has no types.
    """Celery lets only its own kind of exit out of a task."""


def run_worker(settings: Settings, queues: Sequence[str] = BROKER_QUEUES) -> None:
    """Runs until SIGTERM or SIGINT, and then gives its jobs back to the queue."""
    if MATCHES in queues:
        # Before any thread or fork server starts, so that they inherit it.
        os.nice(_MATCH_NICENESS)
    with closing(JobRunner(settings)) as runner:
        wait_for_own_version(runner.database, settings)
        role = processes.WORKER if MATCHES in queues else processes.CHECKER
        with registered(runner.database, role, settings.lease_seconds):
            _consume(settings, queues, runner)


def wait_for_own_version(database: Database, settings: Settings) -> None:
    """Waits without connecting to the broker, so as not to take other workers' messages."""
    own, found = processes.own_worker_version(), _required_version(database)
    if found == own:
        return
    log.warning("waiting, as this worker has (%s) and the service (%s)", own, found or "none yet")
    with registered(database, processes.OUTDATED, settings.lease_seconds):
        while _required_version(database) != own:
            time.sleep(_POLL_SECONDS)


def _required_version(database: Database) -> str:
    with suppress(DBAPIError), database.read() as session:  # It may have no tables yet.
        return processes.required_worker_version(session)
    return ""


def _consume(settings: Settings, queues: Sequence[str], runner: JobRunner) -> None:
    app = make_app(settings)

    def do_jobs() -> None:
        try:
            runner.drain(queues)
        except OutdatedError:
            raise WorkerShutdown(0) from None  # It is started again, and then waits.

    app.task(do_jobs, name=TASK, shared=False)
    # With a receiver for this signal, Celery leaves logging as it is.
    signals.setup_logging.connect(lambda **details: None, weak=False)
    signals.worker_ready.connect(_stop_at_once_on_signals, weak=False)
    # Celery warns root about pickled messages. Ours are JSON, and bots do not run as root.
    warnings.simplefilter("ignore", SecurityWarning)
    # The solo pool runs tasks in this process, where the fork servers stay warm between jobs.
    app.Worker(
        hostname=f"cardhall-{os.getpid()}@{os.uname().nodename}",
        queues=list(queues),
        pool="solo",
        concurrency=1,
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


def _stop_at_once_on_signals(**details: object) -> None:
    """Celery would finish the match first, and a match can take minutes."""

    def stop(number: int, frame: object) -> None:
        for ignored in (signal.SIGTERM, signal.SIGINT):
            signal.signal(ignored, signal.SIG_IGN)
        raise _Shutdown(0)

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, stop)
