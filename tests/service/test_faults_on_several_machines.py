"""Faults among parts that share only PostgreSQL, Redis and a key."""

import shutil
import signal
import subprocess
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
import requests
from sqlalchemy import update

from ladder.jobs import processes
from ladder.jobs.models import WorkerVersion
from ladder.settings import Settings
from ladder.storage.database import Database
from tests.faults import COMMON, SHORT_LEASE, Deployment, frozen
from tests.servers import Service, postgres, require, wait_for
from tests.stored import act

pytestmark = pytest.mark.slow

KEY = "a key that must stay out of every log"


class Part(Service):
    def command(self):
        return list(self.arguments)


class Redis:
    def __init__(self, folder):
        found = shutil.which("redis-server") or shutil.which("valkey-server")
        self.program, self.socket = require(found, "redis-server"), Path(folder, "redis.sock")

    def start(self):
        command = [self.program, "--port", "0", "--unixsocket", self.socket, "--save", ""]
        self.process = subprocess.Popen(command, cwd=self.socket.parent, stdout=subprocess.DEVNULL)
        wait_for(self.socket.exists)

    def stop(self):
        self.process.kill()
        self.process.wait()
        self.socket.unlink(missing_ok=True)


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    with ExitStack() as stack:
        server = stack.enter_context(postgres())
        redis = Redis(server.folder)
        redis.start()
        stack.callback(redis.stop)
        urls = {
            "database_url": server.new_database(),
            "broker_url": f"redis+socket://{redis.socket}",
        }
        shared = {f"CARDHALL_{name.upper()}": url for name, url in urls.items()} | SHORT_LEASE
        # No folder can be made there, so a part that wanted a disk would not start.
        shared |= {"CARDHALL_SECRET_KEY": KEY, "CARDHALL_DATA": "/dev/null/data"}
        parts = []

        def join(*command):
            part = Part(tmp_path_factory.mktemp("part"), *command, **shared)
            parts.append(stack.enter_context(part))
            return part

        join("worker", "--workers", "1")  # Before there are any tables.
        site = join("api", "--port", "0")
        join("scheduler")
        join("scheduler")
        settings = Settings(**urls)
        database = stack.enter_context(closing(Database(settings)))
        deployment = Deployment(
            site, lambda: [p for p in parts if p.process.poll() is None], settings, database
        )
        deployment.postgres, deployment.redis, deployment.join = server, redis, join
        yield deployment


def roles(deployment):
    return [process.role for process in act(deployment.database, processes.alive)]


@pytest.mark.parametrize("fault", COMMON)
def test_nothing_is_lost(deployment, fault):
    fault(deployment)
    deployment.audit()


def test_uploads_are_accepted_while_the_broker_is_away_and_it_comes_back_empty(deployment):
    _, worker = deployment.get_busy()
    with frozen(deployment, worker):
        deployment.challenge()
        wait_for(deployment.messages)
        deployment.redis.stop()
    deployment.upload()
    wait_for(lambda: "notifying workers failed" in deployment.log())
    deployment.redis.start()
    deployment.audit()


def test_the_database_crashes_and_the_running_match_is_not_played_again(deployment):
    match, _ = deployment.get_busy()
    deployment.postgres.stop()
    for path in ("/healthz", "/metrics", "/games/rummy", f"/api/v1/matches/{match}"):
        answer = requests.get(deployment.site.url + path, timeout=60)
        assert (answer.status_code, answer.headers["Retry-After"]) == (503, "5")
        assert "the database is not available, as it cannot be reached" in answer.text
    wait_for(lambda: f"match {match} waits for the database" in deployment.log())
    deployment.postgres.start()
    deployment.audit()
    assert deployment.log().count(f"match {match} is played") == 1


def test_a_worker_joins_and_takes_over_from_one_that_leaves(deployment):
    leaving = deployment.parts()[0]
    match, _ = deployment.get_busy()
    leaving.stop(signal.SIGTERM)
    assert (deployment.job(match).lease, deployment.job(match).attempts) == (None, 0)
    wait_for(lambda: roles(deployment) == ["scheduler"] * 2)
    deployment.join("worker", "--workers", "2")
    wait_for(lambda: roles(deployment).count("worker") == 2)
    deployment.audit()


def test_a_worker_with_other_rules_takes_no_match(deployment):
    other = processes.own_worker_version().replace("rummy ", "rummy 9")
    act(
        deployment.database,
        lambda session: session.execute(update(WorkerVersion).values(text=other)),
    )
    match = deployment.challenge()
    wait_for(lambda: processes.OUTDATED in roles(deployment))
    assert deployment.job(match).attempts == 0
    act(deployment.database, processes.declare_worker_version)
    deployment.upload()
    deployment.audit()


def test_no_log_holds_a_secret(deployment):
    deployment.site.public.get("/duels?token=" + deployment.author.token, 401)
    assert not any(
        secret in deployment.log() for secret in (KEY, deployment.author.token, "correct horse")
    )
