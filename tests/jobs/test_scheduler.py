"""The scheduler rests while nothing is committed, and misses nothing that is."""

import pytest
from sqlalchemy import event, select

from ladder.jobs import processes
from ladder.jobs.models import Job
from ladder.ratings.models import Ladder
from tests.storage.queries import becomes_false
from tests.stored import act, activate, add_version, finish, queue
from worker.queue import polling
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
    activate(database, add_version(database, settings))

    def planned():
        Scheduler(settings).tick()
        return act(database, lambda session: len(session.scalars(select(Job)).all()))

    act(database, processes.report, "gone", "gone", processes.WORKER, -1)
    few = planned()
    for number in range(6):
        act(database, processes.report, str(number), "a worker", processes.WORKER, 60)
    assert few < 12 <= planned()
