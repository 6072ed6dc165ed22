"""Imports modules before the service forks, so that its processes share their memory."""

import ctypes
import gc
from contextlib import suppress
from importlib import import_module

# Celery, gunicorn and the planner import these only once they run.
_LATE_IMPORTS = """
    celery.app.amqp celery.app.control celery.app.events celery.app.log celery.app.trace
    celery.apps.worker celery.backends.base celery.concurrency.solo celery.loaders.app
    celery.worker.autoscale celery.worker.components celery.worker.consumer celery.worker.strategy
    gunicorn.glogging gunicorn.workers.gasgi kombu.transport.redis numpy.random
    worker.queue.file_transport
    """.split()  # noqa: SIM905


def warm_up() -> None:
    for name in _LATE_IMPORTS:
        with suppress(ImportError):  # If a library has moved one, that only costs memory.
            import_module(name)
    gc.collect()
    with suppress(AttributeError):  # Only glibc has it.
        ctypes.CDLL(None).malloc_trim(0)
    gc.freeze()  # The forks' collectors then leave these pages shared.
