"""Faults under `cardhall serve`, on SQLite and the file transport."""

import resource
import signal
from contextlib import closing, contextmanager, suppress

import psutil
import pytest

from ladder.settings import Settings
from ladder.storage.database import Database
from tests.commands import PLAIN_BOT
from tests.faults import COMMON, SHORT_LEASE, Hall, frozen
from tests.servers import Service, wait_for
from worker.queue.broker import FILES


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    with Service(folder, "--workers", "1", CARDHALL_BROKER_URL=FILES, **SHORT_LEASE) as service:
        settings = Settings(data=service.data, broker_url=FILES)
        with closing(Database(settings)) as database:
            yield Hall(service, lambda: [service], settings, database)


@pytest.mark.parametrize("fault", COMMON)
def test_nothing_is_lost(hall, fault):
    fault(hall)
    hall.audit()


def test_the_broker_is_emptied(hall):
    _, worker = hall.get_busy()
    with frozen(hall, worker):
        match = hall.challenge()
        wait_for(lambda: hall.job(match).notified_at)
        for message in (hall.site.data / "queue").glob("*.msg"):
            message.unlink(missing_ok=True)
    hall.audit()


def test_the_whole_service_is_killed_just_after_an_upload(hall):
    hall.get_busy()
    hall.site.stop(signal.SIGKILL)
    hall.site.start()
    hall.audit()


@contextmanager
def full_disk(service):
    """No file can be written beyond its first 32 KiB, which leaves room for the log alone."""

    def limit(size):
        for process in service.processes():
            with suppress(psutil.NoSuchProcess):
                if process.name().startswith("cardhall-"):
                    process.rlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    limit(32 * 1024)
    try:
        yield
    finally:
        limit(resource.RLIM_INFINITY)


def test_the_disk_fills_up(hall):
    match, _ = hall.get_busy()
    with full_disk(hall.site):
        refusal = hall.author.upload(PLAIN_BOT + "#" * 10**6, expect=503)
        assert "its disk is full" in refusal["message"]
        wait_for(lambda: f"match {match} waits for the database" in hall.log())
        assert hall.author.board()
    hall.audit()
