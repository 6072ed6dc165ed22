"""Trying a draft, and getting a game's messages again, with a real worker."""

import json
import re

import pytest
from sqlalchemy import func, select

from ladder.accounts.erasure import delete_account
from ladder.bots.models import Bot
from ladder.jobs.models import Job
from ladder.trials.models import Trial
from referee.bots.log import LogByGame
from referee.player import Sitting
from tests.api.site import API, on_sqlite, sign_in, sign_up, submit, upload
from tests.commands import PLAIN_BOT
from tests.courses import start_course
from tests.stored import GREEDY, act, work

COUNTER = (
    """
games = 0

def newgame(you, hand):
    global games
    games += 1
    print(f"game {games}", "." * 9000)
"""
    + PLAIN_BOT
)
"""Fills a match's log within eight games, and tells how many games its process has seen."""


@pytest.fixture
def ada(client):
    token = sign_up(client, "ada")
    sign_in(client, "ada")
    return token


def count(database, model):
    with database.read() as session:
        return session.scalar(select(func.count()).select_from(model))


def try_out(client, source, address="/games/rummy/trials"):
    return submit(client, address, filename="draft.py", source=source)


def first_words(game):
    return [message["text"].split(" .")[0] for message in game["messages"] if message["text"]]


@pytest.mark.slow
def test_a_draft_plays_in_private_and_makes_no_version(client, database, settings, ada):
    bots = count(database, Bot)
    sources = COUNTER, "def broken(:", PLAIN_BOT.replace("hand[0]", "1 / 0")
    good, broken, fouling = (try_out(client, source).location for source in sources)
    assert "3 trials waiting" in try_out(client, PLAIN_BOT).text
    assert 'class="waiting"' in client.get(good).text
    work(database, settings)
    page = client.get(good).text
    assert "of 5 points against house:greedy" in page
    assert first_words(client.get("/trials/1/game?deal=4&rotation=1").json) == ["game 5"]
    assert re.search('id="refusal">.*draft.py, line 1', client.get(broken).text, re.S)
    assert "ZeroDivisionError" in client.get(fouling).text
    assert (count(database, Bot), client.get(f"{API}/matches").json["items"]) == (bots, [])


@pytest.mark.slow
@on_sqlite
def test_a_draft_for_a_contest_plays_under_its_limits(client, database, settings, ada):
    start_course(client, database, limits={"game_seconds": 0.05})
    slow = PLAIN_BOT + "\ndef newgame(you, hand):\n    sum(range(10**10))\n"
    address = try_out(client, slow, "/games/rummy/trials?contest=1").location
    work(database, settings)
    assert "0.05 s" in client.get(address).text
    assert try_out(client, slow, "/games/dice/trials?contest=1").status_code == 409


@pytest.mark.slow
def test_the_owner_gets_the_messages_that_a_full_log_lost(client, database, settings, ada):
    bot = upload(client, ada, COUNTER).json["id"]
    work(database, settings)
    terms = {"game": "rummy", "bots": [GREEDY, bot], "seed": "7", "deals": 12}
    client.post(f"{API}/matches", headers=ada, json=terms)
    work(database, settings)

    def game(deal, rotation, browser=client):
        return browser.get(f"/matches/1/game?deal={deal}&rotation={rotation}").json

    assert (first_words(game(6, 0)), game(6, 0)["notices"]) == (["game 7"], [])
    assert "filled up during this game" in game(7, 0)["notices"][0]["text"]
    assert (game(0, 1)["messages"], game(0, 1)["notices"][0]["is_missing"]) == ([], True)
    assert "The log filled up in" in client.get(f"/bots/{bot}/logs").text

    place = "?deal=10&rotation=1&move=3"
    waiting = submit(client, f"/matches/1/messages{place}", position=1).location
    work(database, settings)
    assert client.get(waiting).location == f"/matches/1{place}"
    assert first_words(game(10, 1)) == ["game 11"]
    (notice,) = game(10, 1)["notices"]
    assert (notice["is_missing"], "This time" in notice["text"]) == (False, False)
    stranger = game(10, 1, client.application.test_client())
    assert (stranger["messages"], stranger["notices"]) == ([], [])


def test_old_trials_go_and_so_do_a_deleted_accounts(client, database, ada):
    for _ in range(21):
        try_out(client, "#")
        act(database, lambda session: session.query(Trial).update({"is_over": True}))
    assert [client.get(f"/trials/{n}").status_code for n in (1, 2)] == [404, 200]
    act(database, lambda session: delete_account(session, session.get(Trial, 2).user_id))
    assert (count(database, Trial), count(database, Job)) == (0, 0)


def test_a_log_by_game_says_when_the_bot_has_fallen_silent():
    log = LogByGame(9, 10, games_in_a_leg=2, only=(1, 0))
    log.add(Sitting(0, 0, 0, ""), 4, "x" * 29)
    assert log.messages == []
    log.add(Sitting(0, 0, 0, ""), 4, "x")
    assert json.dumps(log.messages) == '[[1, 0, 0, 1, "[log cut at 30 bytes in one leg]"]]'
