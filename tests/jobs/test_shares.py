"""Whose job is next, and whom a job is charged to."""

from collections import Counter

import pytest
from sqlalchemy import select

from ladder.bots.models import Bot
from ladder.jobs import jobs, shares
from ladder.jobs.models import Job
from ladder.matches.matches import queue_match
from referee.games import get_game
from referee.match import Match
from tests.api.permissions import create_sample_data
from tests.api.site import sign_up, upload
from tests.stored import act


def add_jobs(database, share, count, queue=jobs.MATCHES):
    new = [Job(share=share, queue=queue) for _ in range(count)]
    act(database, lambda session: session.add_all(new))


def serve(database, count, seconds):
    """Finishes so many jobs, each at its share's cost, and gives their leases."""
    with database.write() as session:
        served = []
        for _ in range(count):
            lease = jobs.claim(session, shares.next_job(session, jobs.BROKER_QUEUES), 60)
            jobs.complete(session, lease)
            shares.charge(session, lease.share, seconds.get(lease.share, 1))
            served.append(lease)
        return served


def test_users_get_equal_time_however_many_jobs_they_have_and_of_whatever_kind(database):
    add_jobs(database, "heavy", 60, jobs.CHECKS)
    add_jobs(database, "light", 60)
    served = Counter(lease.share for lease in serve(database, 50, {"heavy": 2, "light": 0.5}))
    assert served == {"heavy": 10, "light": 40}


def test_nobody_saves_up_time_while_away(database):
    for _ in range(3):
        act(database, shares.charge, "regular", 1200)
    for share in ("regular", "new", "newer"):
        add_jobs(database, share, 30)
    served = [lease.share for lease in serve(database, 40, {})]
    assert served[:2] == ["new", "newer"]
    assert 20 <= served.index("regular") <= 22


def test_checks_take_turns_and_the_newest_version_goes_first(client, database):
    ada, bo = sign_up(client, "ada"), sign_up(client, "bo")
    ids = [upload(client, who).json["id"] for who in (ada, ada, ada, bo)]
    checked = [lease.bot_id for lease in serve(database, 4, {})]
    assert checked in ([ids[2], ids[3], *ids[:2]], [ids[3], ids[2], *ids[:2]])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ladder", "terms", "share"),
    [
        ("rummy", {}, "ladder rummy"),
        ("rummy", {"queue": jobs.URGENT}, "user 1"),
        ("rummy", {"requester_id": 2}, "user 2"),
        ("rummy", {"contest_id": 1}, "contest 1"),
        ("practice", {}, "contest 1"),
    ],
)
def test_a_match_is_charged_to_whoever_caused_it(database, settings, ladder, terms, share):
    create_sample_data(database, settings)
    with database.write() as session:
        on_ladder = Bot.contest_id == 1 if ladder == "practice" else Bot.ladder == ladder
        bots = session.scalars(select(Bot.id).where(on_ladder).order_by(Bot.id).limit(2)).all()
        match = queue_match(session, Match(get_game("rummy"), 2, "7", 1), bots, False, **terms)
        assert session.scalar(select(Job.share).where(Job.match_id == match.id)) == share
