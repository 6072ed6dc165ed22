"""Noticing that something was committed."""

from contextlib import closing

import pytest
from sqlalchemy import select, text

from ladder.jobs import processes
from ladder.jobs.models import Job
from ladder.settings import Settings
from ladder.storage.changes import ChangeWatch
from ladder.storage.database import Database
from tests.servers import postgres
from tests.storage.queries import becomes_false
from tests.stored import act, queue


def test_a_commit_is_a_change_and_a_read_is_none(database):
    with closing(ChangeWatch(database)) as watch:
        assert watch.changed()
        for _ in range(3):
            assert becomes_false(lambda: (read_jobs(database), watch.changed())[1])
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
            assert becomes_false(watch.changed)
        assert watch.changed()


@pytest.mark.slow
def test_the_watch_outlasts_an_outage(tmp_path):
    with postgres() as server:
        settings = Settings(data=tmp_path, database_url=server.new_database())
        with closing(Database(settings)) as database, closing(ChangeWatch(database)) as watch:
            assert becomes_false(watch.changed)
            server.stop()
            assert not becomes_false(watch.changed)
            server.start()
            assert becomes_false(watch.changed)
            act(database, lambda session: session.execute(text("CREATE TABLE t (n int)")))
            assert watch.changed()
