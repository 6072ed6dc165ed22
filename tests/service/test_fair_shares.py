"""One user's largest legal load, on a service with one worker. `bench.fair_shares` times this."""

import shutil
from contextlib import closing, suppress

import psutil
import pytest

from ladder.settings import Settings
from ladder.storage.database import Database
from tests.commands import PLAIN_BOT, cardhall, cardhall_json
from tests.servers import Service, require, wait_for
from worker.queue.broker import FILES

pytestmark = pytest.mark.slow

# It is quick in its check, which has fewer games, and then thinks for as long as it is allowed.
SLOW_BOT = f"""{PLAIN_BOT}
games = 0

def newgame(you, hand):
    global games
    games += 1
    while games > 30:
        pass
"""


@pytest.fixture
def one_worker(settings, tmp_path):
    """SQLite with the file broker, or PostgreSQL with Redis."""
    if settings.database_url:
        require(shutil.which("redis-server"), "redis-server")
    urls = {"CARDHALL_DATABASE_URL": settings.database_url}
    urls["CARDHALL_BROKER_URL"] = "" if settings.database_url else FILES
    with Service(tmp_path, "--workers", "1", CARDHALL_GAME_SECONDS="3600", **urls) as service:
        yield service


def test_a_long_challenge_is_shared_kept_over_a_restart_and_cancelled(one_worker):
    def progress():
        (found,) = (each for each in hog.get("/queue")["items"] if each["id"] == match["id"])
        return found["progress"]

    def command(*arguments):
        return cardhall(*arguments, CARDHALL_URL=hog.url, CARDHALL_TOKEN=hog.token).stdout

    hog, newcomer = one_worker.user(), one_worker.user()
    match = hog.post("/matches", {"game": "rummy", "bots": [1, 2], "deals": 10_000})
    wait_for(progress)
    newcomer.ranked(newcomer.activate(PLAIN_BOT))
    wait_for(lambda: progress() >= 0.02)
    one_worker.stop()
    one_worker.start()
    assert 0.01 <= progress() < 1
    assert f"match {match['id']}, running" in command("queue")
    assert "is cancelled" in command("cancel", "match", match["id"])
    assert cardhall_json("queue", CARDHALL_URL=hog.url, CARDHALL_TOKEN=hog.token)["items"] == []


def test_cancelling_frees_the_worker_even_while_a_bot_thinks(one_worker):
    hog = one_worker.user()
    bot = hog.activate(SLOW_BOT)
    hog.ranked(bot)
    match = hog.post("/matches", {"game": "rummy", "bots": [bot["id"], 2], "deals": 200})
    (worker,) = one_worker.processes("cardhall-worker")

    def is_thinking():
        with suppress(psutil.NoSuchProcess):
            bots = [each for server in worker.children() for each in server.children()]
            return any(sum(each.cpu_times()[:2]) > 1 for each in bots)

    wait_for(is_thinking)
    assert hog.post(f"/matches/{match['id']}/cancel", expect=200)["cancelled"]
    hog.finished(hog.post("/matches", {"game": "rummy", "bots": [1, 2], "deals": 1}))
    assert not is_thinking()


def test_a_scheduler_that_is_held_up_keeps_no_job_from_a_worker(one_worker, settings):
    user = one_worker.user()
    (scheduler,) = one_worker.processes("cardhall-sched")
    same = Settings(data=one_worker.data, database_url=settings.database_url)
    # With SQLite's lock in our hands, the scheduler cannot be stopped while it holds it.
    with closing(Database(same)) as database, database.write() as session:
        session.connection()
        scheduler.suspend()
    try:
        bot = user.activate(PLAIN_BOT)
        user.finished(user.post("/matches", {"game": "rummy", "bots": [bot["id"], 2], "deals": 1}))
    finally:
        scheduler.resume()
