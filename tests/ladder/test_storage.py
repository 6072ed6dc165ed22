"""Migrations, leases, versions and planning, on both databases."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select, text, update

from ladder.bots import bots
from ladder.bots.models import Bot, Upload
from ladder.jobs import jobs
from ladder.jobs.models import Job
from ladder.matches.models import StoredMatch
from ladder.models import Base
from ladder.ratings.planner import Planner
from ladder.ratings.standings import leaderboard, refit
from ladder.ratings.totals import read_totals
from ladder.settings import load_settings
from referee.errors import InputError
from referee.match import Foul
from tests.stored import EXPERT, GREEDY, act, activate, add_version, finish, queue, status


def test_the_migrations_give_the_models_and_may_run_again(database):
    database.migrate()
    with database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_a_database_from_a_newer_version_is_refused(database):
    act(
        database,
        lambda session: session.execute(text("UPDATE alembic_version SET version_num='x'")),
    )
    with pytest.raises(InputError, match="newer Cardhall"):
        database.migrate()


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
        assert read_totals(session, "rummy") == []


def test_a_job_is_rung_for_again_only_when_its_message_is_lost(database):
    _, job = queue(database)

    _, later = queue(database)

    def due(messages):
        return [found for found, _ in act(database, jobs.to_notify, {jobs.MATCHES: messages})]

    assert due(0) == [job, later]
    act(database, jobs.mark_notified, [job, later])
    assert due(0) == []
    act(
        database,
        lambda session: session.execute(update(Job).values(notified_at=Job.notified_at - 999)),
    )
    assert (due(3), due(2), due(1), due(0)) == ([], [], [job], [job, later])


def test_totals_add_up_whatever_the_seating_and_a_forfeit_is_one_observation(database):
    finish(database, queue(database, (GREEDY, EXPERT))[0])
    finish(database, queue(database, (EXPERT, GREEDY))[0])
    finish(database, queue(database, (EXPERT, GREEDY))[0], [Foul(9, 0, 0, "crash", "shutdown")])
    with database.read() as session:
        assert sorted(read_totals(session, "rummy")) == [
            ((GREEDY, EXPERT), (0, -1), 10, 100),
            ((GREEDY, EXPERT), (1, 0), 20, 20),
        ]


def test_an_unbeaten_bot_gets_a_finite_rating_and_a_wide_interval(database):
    finish(database, queue(database, (GREEDY, EXPERT), deals=200)[0])
    refit(database, "rummy")
    with database.read() as session:
        board = {bot.id: bot.rating for bot in session.scalars(leaderboard("rummy"))}
    assert board[GREEDY].elo == 1500
    assert 1500 < board[EXPERT].low < board[EXPERT].elo < 4000
    assert board[EXPERT].high - board[EXPERT].low > 300


def test_the_newest_accepted_version_plays_whichever_check_ends_first(database, settings):
    ids = [add_version(database, settings) for _ in range(3)]
    for bot in (ids[0], ids[2], ids[1]):
        activate(database, bot)
    with database.read() as session:
        assert [session.get(Bot, bot).status for bot in ids] == ["retired", "retired", "active"]


def test_a_house_bot_whose_source_changed_becomes_a_new_version(database):
    act(database, lambda s: s.execute(update(Bot).where(Bot.id == GREEDY).values(sha256="older")))
    bots.add_house_bots(database)
    bots.add_house_bots(database)
    with database.read() as session:
        newer, older = session.scalars(bots.versions(1, "rummy", "house:greedy"))
        assert (older.status, newer.status) == ("retired", "active")
        assert session.get(Upload, GREEDY) is not None
    assert refit(database, "rummy").anchor == newer.id


def test_newcomers_go_first_owners_never_meet_themselves_and_all_come_to_rest(database, settings):
    settings = settings.model_copy(update={"rest_deals": 100})
    Planner(database, settings).step()
    own = {activate(database, add_version(database, settings, name=name)) for name in "ab"}
    played = Counter()
    for round_number in range(200):
        Planner(database, settings).step()
        with database.read() as session:
            waiting = [
                (job.queue, match.id, match.deals, {entry.bot_id for entry in match.entries})
                for job, match in session.execute(select(Job, StoredMatch).join(StoredMatch))
            ]
        if round_number == 0:
            assert own <= {bot for name, _, _, ids in waiting if name == jobs.URGENT for bot in ids}
        for _, match, deals, ids in waiting:
            assert not own <= ids
            played.update(dict.fromkeys(ids, deals))
            finish(database, match)
        if not waiting:
            break
    assert not waiting
    assert all(played[bot] >= 100 for bot in own)


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("CARDHALL_PORT", "eighty", "CARDHALL_PORT is 'eighty'"),
        ("CARDHALL_REST_WIDTH", "nan", "CARDHALL_REST_WIDTH is 'nan'"),
        ("CARDHALL_GAME_SECONDS", "-1", "CARDHALL_GAME_SECONDS must be a number above 0"),
    ],
)
def test_a_wrong_setting_is_named(monkeypatch, name, value, cause):
    monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=cause):
        load_settings()
