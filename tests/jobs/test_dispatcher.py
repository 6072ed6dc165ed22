"""The dispatcher wakes workers, and a clock that is set back delays nothing."""

import re
from contextlib import closing

import pytest
from sqlalchemy import select, update

from ladder.accounts import throttle
from ladder.accounts.models import Allowance, User
from ladder.errors import TooManyError
from ladder.jobs import jobs, processes
from ladder.jobs.models import Job, Process
from ladder.storage.database import now
from ladder.tables.lobby import open_table
from ladder.tables.models import StoredTable
from tests.stored import act, add_version, queue
from worker.queue import polling
from worker.queue.dispatcher import Dispatcher


@pytest.fixture
def dispatcher(database, settings, monkeypatch):
    monkeypatch.setattr(polling, "SWEEP_SECONDS", 0)
    with closing(Dispatcher(settings)) as started:
        yield started


def test_waiting_jobs_have_a_few_messages_and_lost_ones_are_sent_again(
    database, settings, dispatcher
):
    def messages():
        dispatcher.tick()
        return list((settings.data / "queue").glob("*.matches.msg"))

    assert messages() == []
    queue(database)
    (first,) = messages()
    assert messages() == [first]
    first.unlink()
    assert len(messages()) == 1
    for _ in range(9):
        queue(database)
    assert len(messages()) == 4


def set_clock_back(database, seconds, *columns):
    """Moves the stored times forward, which comes to the same."""
    with database.write() as session:
        for column in columns:
            session.execute(update(column.class_).values({column: column + seconds}))


def test_a_clock_set_back_prolongs_no_lease_heartbeat_or_absence(database, settings, dispatcher):
    act(database, jobs.claim, queue(database)[1], settings.lease_seconds)
    act(database, processes.report, "key", "a worker", processes.WORKER, 36)
    add_version(database, settings)
    with database.write() as session:
        ada = session.scalar(select(User).where(User.name == "ada"))
        open_table(session, settings, ada, "rummy", ["me", "open"], {})
    ahead = {Job.held_until: 12, Process.alive_until: 36, StoredTable.changed_at: 0}
    set_clock_back(database, 7200, *ahead)
    dispatcher.tick()
    with database.read() as session:
        for column, seconds in ahead.items():
            assert seconds - 10 < session.scalar(select(column)) - now(session) <= seconds + 0.1


@pytest.mark.slow
@pytest.mark.parametrize("seconds", [600, 3600, 7200, 10**8])
@pytest.mark.parametrize("spent", [1, 30])
def test_a_clock_set_back_costs_a_limit_at_most_one_refill(database, seconds, spent):
    act(database, throttle.spend, "wrong_passwords", "ada", spent)
    set_clock_back(database, seconds, Allowance.full_at)

    def use_up():
        for _ in range(31):
            act(database, throttle.spend, "wrong_passwords", "ada")

    with pytest.raises(TooManyError) as refusal:
        use_up()
    # A bucket that was already low may have been made to look empty, but never emptier.
    assert int(re.search(r"again in (\d+) s", str(refusal.value))[1]) <= 3600 / 30 + 1
