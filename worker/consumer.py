"""A Celery worker that does one job at a time."""

import os
import signal
import warnings
from collections.abc import Sequence

from celery import signals
from celery.exceptions import SecurityWarning, WorkerShutdown

from ladder.jobs import QUEUES
from ladder.settings import Settings
from worker.broker import TASK, make_app
from worker.jobs import JobRunner


def run_worker(settings: Settings, queues: Sequence[str] = QUEUES) -> None:
    """Runs until SIGTERM or SIGINT, and then hands back the job in hand."""
    app, runner = make_app(settings), JobRunner(settings)

    def do_job(job_id: int) -> None:
        runner.run(job_id)

    app.task(do_job, name=TASK, shared=False)
    # With a receiver for this signal, Celery leaves logging as it is.
    signals.setup_logging.connect(lambda **details: None, weak=False)
    signals.worker_ready.connect(_stop_at_once_on_signals, weak=False)
    # Celery warns root about pickled messages. Ours are JSON, and bots do not run as root.
    warnings.simplefilter("ignore", SecurityWarning)
    try:
        # The solo pool runs tasks in this process, where the templates stay warm between jobs.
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
    finally:
        runner.close()


def _stop_at_once_on_signals(**details: object) -> None:
    """Celery would finish the match first, and a match can take minutes."""

    def stop(number: int, frame: object) -> None:
        for ignored in (signal.SIGTERM, signal.SIGINT):
            signal.signal(ignored, signal.SIG_IGN)
        raise WorkerShutdown(0)

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, stop)
