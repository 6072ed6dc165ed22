"""Faults under `cardhall serve`, on SQLite and the file transport."""

import resource
import signal
from contextlib import closing, contextmanager, suppress

import psutil
import pytest

from ladder.settings import Settings
from ladder.storage.database import Database
from tests.commands import PLAIN_BOT
from tests.faults import COMMON, SHORT_LEASE, Deployment, frozen
from tests.servers import Service, wait_for
from worker.queue.broker import FILES

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    with Service(folder, "--workers", "1", CARDHALL_BROKER_URL=FILES, **SHORT_LEASE) as service:
        settings = Settings(data=service.data, broker_url=FILES)
        with closing(Database(settings)) as database:
            yield Deployment(service, lambda: [service], settings, database)


@pytest.mark.parametrize("fault", COMMON)
def test_nothing_is_lost(deployment, fault):
    fault(deployment)
    deployment.audit()


def test_the_broker_is_emptied(deployment):
    _, worker = deployment.get_busy()
    with frozen(deployment, worker):
        deployment.challenge()
        wait_for(deployment.messages)
        for message in (deployment.site.data / "queue").glob("*.msg"):
            message.unlink(missing_ok=True)
    deployment.audit()


def test_the_whole_service_is_killed_just_after_an_upload(deployment):
    deployment.get_busy()
    deployment.site.stop(signal.SIGKILL)
    deployment.site.start()
    deployment.audit()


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


def test_the_disk_fills_up(deployment):
    match, _ = deployment.get_busy()
    with full_disk(deployment.site):
        refusal = deployment.author.upload(PLAIN_BOT + "#" * 10**6, expect=503)
        assert "its disk is full" in refusal["message"]
        wait_for(lambda: f"match {match} waits for the database" in deployment.log())
        assert deployment.author.board()
    deployment.audit()
