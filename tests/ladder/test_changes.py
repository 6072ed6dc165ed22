"""The scheduler rests while nothing is committed, and misses nothing that is."""

from contextlib import closing

import pytest
from sqlalchemy import event, select, text

from ladder.jobs import processes
from ladder.jobs.models import Job
from ladder.ratings.models import Ladder
from ladder.settings import Settings
from ladder.storage.changes import ChangeWatch
from ladder.storage.database import Database
from tests.servers import postgres
from tests.stored import act, finish, queue
from worker.queue import scheduler


def settles(changed):
    """PostgreSQL's own housekeeping may count as a change."""
    return any(not changed() for _ in range(10))


def test_a_commit_is_a_change_and_a_read_is_none(database):
    with closing(ChangeWatch(database)) as watch:
        assert watch.changed()
        for _ in range(3):
            assert settles(lambda: (read_jobs(database), watch.changed())[1])
            queue(database)
            assert watch.changed()


def read_jobs(database):
    with database.read() as session:
        return session.scalars(select(Job)).all()


def test_a_commit_is_seen_though_the_writer_began_before_the_last_look(database):
    with closing(ChangeWatch(database)) as watch:
        with database.write() as session:
            processes.report(session, "key", "a worker", processes.WORKER, 60)
            session.flush()
            assert settles(watch.changed)
        assert watch.changed()


def test_the_watch_outlasts_an_outage(tmp_path):
    with postgres() as server:
        settings = Settings(data=tmp_path, database_url=server.new_database())
        with closing(Database(settings)) as database, closing(ChangeWatch(database)) as watch:
            assert settles(watch.changed)
            server.stop()
            assert not settles(watch.changed)
            server.start()
            assert settles(watch.changed)
            act(database, lambda session: session.execute(text("CREATE TABLE t (n int)")))
            assert watch.changed()


@pytest.fixture
def unswept(database, settings, monkeypatch):
    """A scheduler after its first tick, with no further sweep to come to its aid."""
    monkeypatch.setattr(scheduler, "_SWEEP_SECONDS", 3600)
    started = scheduler.Scheduler(settings)
    started.tick()
    yield started
    started._watch.close()


def has_looked(ticking):
    statements = []

    def note(*details):
        statements.append(details)

    event.listen(ticking._database.engine, "after_cursor_execute", note)
    ticking.tick()
    event.remove(ticking._database.engine, "after_cursor_execute", note)
    return bool(statements)


def test_a_resting_scheduler_asks_nothing_and_rings_for_a_new_job_at_once(database, unswept):
    assert settles(lambda: has_looked(unswept))
    _, job = queue(database)
    unswept.tick()
    assert act(database, lambda session: session.get(Job, job).notified_at) is not None


def test_a_fit_that_was_put_off_needs_no_further_change(database, unswept):
    def is_fitted():
        ladder = act(database, lambda session: session.get(Ladder, "rummy"))
        return ladder.fitted_revision == ladder.revision

    unswept._planner._next_fit["rummy"] = float("inf")
    finish(database, queue(database)[0])
    for _ in range(5):
        unswept.tick()
    assert not is_fitted()
    unswept._planner._next_fit["rummy"] = 0
    unswept.tick()
    assert is_fitted()
