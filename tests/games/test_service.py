"""A game of the operator's on the service: added, changed, broken and removed."""

import logging
from contextlib import closing

import pytest

from ladder.bots.bots import add_house_bots
from ladder.games.versions import declare_games
from ladder.matches.matches import queue_match
from ladder.matches.models import StoredMatch
from ladder.ratings.planner import Planner
from ladder.ratings.standings import leaderboard, refit
from referee.errors import InputError
from referee.games import get_game, withdraw
from referee.match import Match
from tests.api.site import API, on_sqlite
from tests.games.plugins import KUHN, PARTNERS, changed, offer
from worker.queue.jobs import JobRunner


@pytest.fixture
def start(database, monkeypatch, tmp_path_factory):
    """Does what the site does when it starts, with these rules for the game "mine"."""

    def started(source):
        withdraw({})
        if source:
            offer(monkeypatch, tmp_path_factory.mktemp("games"), source)
        else:
            monkeypatch.delenv("CARDHALL_GAMES")
        declare_games(database)
        add_house_bots(database)

    yield started
    withdraw({})


def queue(database, name):
    game = get_game(name)
    refit(database, name)
    with database.write() as session:
        bots = [session.scalars(leaderboard(name)).first().id] * game.ladder_bots
        return queue_match(session, Match(game, len(bots), "7", 1), bots, rated=False).id


def run_jobs(settings, database, *match_ids):
    with closing(JobRunner(settings)) as runner:
        runner.drain()
    with database.read() as session:
        return [session.get(StoredMatch, each) for each in match_ids]


@pytest.mark.slow
def test_changed_rules_stop_the_game_until_their_version_goes_up(start, caplog):
    start(KUHN)
    start(changed(KUHN, "the smallest", "a small"))
    assert not [each for each in caplog.records if each.levelno >= logging.WARNING]
    start(changed(KUHN, '{move}s"', '{move}s!"'))
    assert get_game("mine")
    assert "the code of mine has changed" in caplog.text
    for change in (["stake = ", "stake = 2 * "], ['"fold", "call"]', '"fold", "call", "cry"]']):
        start(changed(KUHN, *change))
        with pytest.raises(InputError, match="changed while their version is still 1"):
            get_game("mine")
    start(changed(KUHN, "stake = ", "stake = 2 * ", "    title", "    version = 2\n    title"))
    assert get_game("mine").rules_version == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    "here", [None, changed(KUHN, "stake = ", "stake = 2 * ")], ids=["gone", "other"]
)
def test_a_worker_without_the_sites_game_does_all_other_work(
    here, start, settings, database, monkeypatch, tmp_path
):
    start(KUHN)
    matches = queue(database, "mine"), queue(database, "rummy")
    with monkeypatch.context() as worker:
        offer(worker, tmp_path, here) if here else worker.delenv("CARDHALL_GAMES")
        assert [m.status for m in run_jobs(settings, database, *matches)] == ["queued", "finished"]
    assert run_jobs(settings, database, matches[0])[0].status == "finished"


@pytest.mark.slow
@on_sqlite
def test_a_removed_game_keeps_its_results_and_says_why_it_has_no_replay(
    start, settings, database, client
):
    start(PARTNERS)
    (match,) = run_jobs(settings, database, queue(database, "mine"))
    assert client.get(f"/matches/{match.id}/game?rotation=11").json["frames"]
    for page in ("/", "/games/mine/rules", "/games/mine/editor", "/games/mine/web/controls.js"):
        assert client.get(page).status_code == 200
    assert client.get("/games/mine/web/../rules.py").status_code == 404
    Planner(database, settings).step()
    start(None)
    Planner(database, settings).step()
    assert "mine" not in [game["name"] for game in client.get(f"{API}/games").json["items"]]
    for page in (f"/matches/{match.id}", "/games/mine"):
        answer = client.get(page)
        assert answer.status_code == 200
        assert all(text in answer.text for text in ("not installed here", "house:random"))
    (entry,) = client.get(f"{API}/games/mine/leaderboard").json["entries"]
    assert (entry["name"], entry["elo"]) == ("house:random", 1500)
    for page in (f"/bots/{entry['bot_id']}", f"{API}/matches/{match.id}/record", "/tables"):
        assert client.get(page).status_code == 200
