"""The scheduler rests while nothing is committed, and misses nothing that is."""

import threading
import time
from contextlib import suppress
from types import SimpleNamespace

import pytest
from sqlalchemy import event, select

from ladder.accounts import throttle
from ladder.jobs import processes
from ladder.jobs.models import Job
from ladder.matches.models import StoredMatch
from ladder.ratings.models import BotRating, Ladder
from ladder.ratings.planner import Planner
from tests.servers import wait_for
from tests.storage.queries import becomes_false
from tests.stored import act, activate, add_version, finish, queue, waiting_matches
from worker.queue import polling, scheduler
from worker.queue.scheduler import Scheduler


@pytest.fixture
def idle_scheduler(database, settings, monkeypatch):
    """A scheduler after its first tick, with no further sweep to come to its aid."""
    monkeypatch.setattr(polling, "SWEEP_SECONDS", 3600)
    started = Scheduler(settings)
    started.tick()
    yield started
    started._trigger.close()


def runs_a_query(ticking):
    statements = []

    def note(*details):
        statements.append(details)

    event.listen(ticking._database.engine, "after_cursor_execute", note)
    ticking.tick()
    event.remove(ticking._database.engine, "after_cursor_execute", note)
    return bool(statements)


def test_a_commit_that_brings_no_work_wakes_no_task(database, idle_scheduler):
    woken = []
    idle_scheduler.tick()  # It sees the matches that it has just queued.
    idle_scheduler._tasks = [polling.Task("noting", lambda: woken.append(True))]
    act(database, lambda session: throttle.spend(session, "uploads", "someone"))
    idle_scheduler.tick()
    assert not woken
    queue(database)
    idle_scheduler.tick()
    assert woken


def test_an_idle_scheduler_runs_no_query_until_something_is_committed(database, idle_scheduler):
    assert becomes_false(lambda: runs_a_query(idle_scheduler))
    queue(database)
    assert runs_a_query(idle_scheduler)


def test_a_fit_that_was_put_off_needs_no_further_change(database, idle_scheduler):
    def is_fitted():
        ladder = act(database, lambda session: session.get(Ladder, "rummy"))
        return ladder.fitted_revision == ladder.revision

    idle_scheduler._planner._next_fit["rummy"] = float("inf")
    finish(database, queue(database)[0])
    for _ in range(5):
        idle_scheduler.tick()
    assert not is_fitted()
    idle_scheduler._planner._next_fit["rummy"] = 0
    idle_scheduler.tick()
    assert is_fitted()


def test_the_scheduler_plans_for_the_workers_that_report(database, settings):
    finish(database, queue(database, (activate(database, add_version(database, settings)), 2))[0])

    def planned():
        Scheduler(settings).tick()
        return act(database, lambda session: len(session.scalars(select(Job)).all()))

    act(database, processes.report, "gone", "gone", processes.WORKER, -1)
    few = planned()
    for number in range(6):
        act(database, processes.report, str(number), "a worker", processes.WORKER, 60)
    assert few < 12 <= planned()


def test_a_newcomer_plays_only_its_first_match_until_its_speed_is_known(database, settings):
    new = {activate(database, add_version(database, settings, name)) for name in ("ada", "bo")}
    planner = Planner(database, settings.model_copy(update={"workers": 8}))
    for _ in range(3):
        planner.step()
    with database.read() as session:
        matches = session.scalars(select(StoredMatch))
        seated = [(match.deals, *(entry.bot_id for entry in match.entries)) for match in matches]
    assert sorted(each for each in seated if new & set(each[1:])) == [
        (20, n, 2) for n in sorted(new)
    ]


@pytest.mark.slow
def test_a_final_that_is_slow_to_end_delays_no_rating(database, settings, monkeypatch):
    def run():
        with suppress(InterruptedError):
            Scheduler(settings).run()

    def sleep(seconds):
        if over.wait(seconds):
            raise InterruptedError

    over = threading.Event()
    monkeypatch.setattr(scheduler, "advance_finals", lambda *arguments: over.wait())
    monkeypatch.setattr(scheduler, "time", SimpleNamespace(sleep=sleep, monotonic=time.monotonic))
    (thread := threading.Thread(target=run)).start()
    try:
        wait_for(lambda: waiting_matches(database), 30)
        bot = activate(database, add_version(database, settings))
        finish(database, queue(database, (bot, 2))[0])
        wait_for(lambda: act(database, lambda session: session.get(BotRating, bot)), 30)
    finally:
        over.set()
        thread.join()
