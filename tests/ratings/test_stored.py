"""Stored totals and ratings, and the planning of rated matches."""

from collections import Counter

import pytest
from sqlalchemy import insert, select

from ladder.bots.models import RETIRED, Bot
from ladder.jobs import jobs
from ladder.jobs.models import Job
from ladder.matches.models import StoredMatch
from ladder.ratings.planner import Planner
from ladder.ratings.standings import leaderboard, refit
from ladder.ratings.totals import read_totals
from referee.match import Foul
from tests.api.site import on_sqlite
from tests.stored import EXPERT, GREEDY, activate, add_version, finish, queue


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


@on_sqlite
def test_the_search_for_replaced_versions_grows_no_faster_than_their_number(database):
    def steps_after_adding(versions):
        same = {"owner_id": 1, "game": "rummy", "ladder": "rummy", "name": "old", "status": RETIRED}
        rows = [{**same, "version": n, "filename": "", "sha256": ""} for n in versions]
        steps = []
        with database.write() as session:
            session.connection().execute(insert(Bot), rows)
            driver = session.connection().connection.driver_connection
            driver.set_progress_handler(lambda: steps.append(1), 100)
            session.scalars(leaderboard("rummy").where(Bot.status != "active")).all()
            driver.set_progress_handler(None, 0)
        return len(steps)

    few = steps_after_adding(range(100))
    assert steps_after_adding(range(100, 400)) < 6 * few


@pytest.mark.slow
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
