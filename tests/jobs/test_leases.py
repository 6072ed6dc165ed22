"""Leases on jobs."""

from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import update

from ladder.jobs import jobs, shares
from ladder.jobs.models import Job
from ladder.matches.models import StoredMatch
from ladder.ratings.totals import read_totals
from tests.stored import act, queue, status


def test_of_many_workers_one_gets_a_job(database):
    _, job = queue(database)
    with ThreadPoolExecutor(4) as pool:
        leases = list(pool.map(lambda _: act(database, jobs.claim, job, 60), range(8)))
    assert len(list(filter(None, leases))) == 1


def test_only_the_holder_of_the_lease_completes_a_job(database):
    match, job = queue(database)
    frozen = act(database, jobs.claim, job, -1)
    act(database, jobs.requeue_overdue, 5)
    assert status(database, match) == "queued"
    successor = act(database, jobs.claim, job, -1)
    assert act(database, jobs.renew, successor, 60)
    act(database, jobs.requeue_overdue, 5)

    assert not act(database, jobs.renew, frozen, 60)
    act(database, jobs.give_back, frozen, "too late")
    assert status(database, match) == "running"
    assert not act(database, jobs.complete, frozen)
    assert act(database, jobs.complete, successor)
    assert act(database, jobs.claim, job, 60) is None


def test_a_match_that_always_fails_is_set_aside_and_costs_no_bot_anything(database):
    match, job = queue(database)
    for expected in ("queued", "queued", "failed"):
        act(database, jobs.give_back, act(database, jobs.claim, job, 60), "no fork server")
        act(database, lambda session: session.execute(update(Job).values(held_until=0)))
        act(database, jobs.requeue_overdue, 3)
        assert status(database, match) == expected
    with database.read() as session:
        assert "no fault of any bot: no fork server" in session.get(StoredMatch, match).error
        assert list(read_totals(session, "rummy")) == []


def test_the_queues_are_served_in_order_whenever_their_jobs_came(database):
    queued = {name: queue(database)[1] for name in reversed(jobs.QUEUES)}
    with database.write() as session:
        for name, job in queued.items():
            session.get(Job, job).queue = name
    assert act(database, shares.next_job, [jobs.MATCHES]) == queued[jobs.MATCHES]
    for name in jobs.QUEUES:
        assert act(database, shares.next_job, jobs.QUEUES) == queued[name]
        act(database, jobs.claim, queued[name], 60)
