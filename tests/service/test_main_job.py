"""From an upload to a ranked bot and its replays, on real workers."""

import re
import shlex

import pytest

from referee.games import get_game
from tests.api.site import QUICK_ON_RUMMY
from tests.commands import PLAIN_BOT, cardhall, cardhall_json, write_bot
from worker.runtimes.registry import starter

WHIMSICAL_BOT = """
import random

def phase0(you, round, hand, exposed):
    wind = list({"north", "south", "east", "west"})[round % 4]
    return int(wind < "south" or random.random() < 0.5)

def phase1(you, round, hand):
    print("private thought", round)
    return int(random.choice(list({str(card) for card in hand})))
"""

# Passes the rehearsal, which is too short to reach the 20th game.
LATE_FOULER = """
games = 0

def newgame(you, hand):
    global games
    games += 1

def phase0(you, round, hand, exposed):
    return 1

def phase1(you, round, hand):
    return hand[0] if games != 20 else "private mistake"
"""


@pytest.mark.parametrize("game", QUICK_ON_RUMMY)
def test_an_upload_is_ranked_and_its_matches_replay_and_rerun(service, game, tmp_path):
    author = service.user()
    bot = author.activate(starter(get_game(game), "bot.py"), game=game)
    assert bot["warning"] is None
    entry = author.ranked(bot)
    assert (entry["name"], entry["owner"]) == ("mine", author.name)
    assert entry["low"] < entry["elo"] < entry["high"]
    assert entry["deals"] > 0
    assert next(e["elo"] for e in author.board(game) if e["name"] == "house:greedy") == 1500

    match = author.finished(service.public.get(f"/matches?bot={bot['id']}")["items"][-1])
    assert match["rated"]
    assert re.fullmatch("[0-9a-f]{32}", match["seed"])
    record = tmp_path / "match.json"
    record.write_bytes(service.public.call("GET", f"/matches/{match['id']}/record").content)
    assert match["digest"] in cardhall("replay", record, "--verify").stdout

    again = author.finished(author.post(f"/matches/{match['id']}/rerun"))
    assert (again["seed"], again["digest"]) == (match["seed"], match["digest"])
    assert (again["rated"], again["difference"]) == (False, None)


@pytest.mark.slow
def test_the_server_the_sandbox_and_trusted_play_give_one_digest(service, tmp_path):
    author = service.user()
    bot = author.activate(WHIMSICAL_BOT)
    terms = {"game": "rummy", "bots": [bot["id"], author.house("expert")], "seed": 7, "deals": 5}
    match = author.finished(author.post("/matches", terms))
    local = ("play", "rummy", write_bot(tmp_path, WHIMSICAL_BOT), "house:expert", "--seed", 7)
    for mode in ([], ["--trusted"]):
        played = cardhall_json(*local, "--deals", 5, "--debug", 9, *mode)
        assert (played["digest"], played["decisions"]) == (match["digest"], match["decisions"])
        assert played["bots"][0]["log"] == match["bots"][0]["log"] != ""
    assert match["digest"] in cardhall("replay", f"{service.url}/matches/{match['id']}").stdout
    assert service.user().get(f"/matches/{match['id']}")["bots"][0]["log"] is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (PLAIN_BOT + "def oops(:\n", "bot.py, line 7: SyntaxError"),
        (
            PLAIN_BOT.replace("phase1", "phase_1"),
            "bot.py: the callback phase1(you, round, hand) is",
        ),
        (PLAIN_BOT.replace(", exposed", ""), "bot.py, line 2: wrong signature"),
        (PLAIN_BOT.replace("hand[0]", "hand[8]"), "bot.py, line 6: IndexError"),
        (PLAIN_BOT.replace("return 1", "return 2"), "bot.py, line 3: returned 2: the choice is"),
        (PLAIN_BOT.replace("return 1", "open('out', 'w')"), "forbidden: bot.py, line 3: opened"),
        ("", "bot.py is empty"),
    ],
)
def test_a_rejection_names_the_cause_as_check_does(service, tmp_path, source, cause):
    author = service.user()
    rejected = author.verdict(author.upload(source))
    assert rejected["status"] == "rejected"
    assert cause in rejected["error"]
    assert service.public.get(f"/bots/{rejected['id']}")["error"] is None
    local = cardhall_json("check", "rummy", write_bot(tmp_path, source), expect=2)["error"]
    assert local.split("\nTo see")[0] == rejected["error"].split("\nTo see")[0]


@pytest.mark.slow
def test_a_version_plays_on_until_a_newer_one_is_accepted(service, tmp_path):
    author = service.user()
    first = author.activate(PLAIN_BOT)
    author.ranked(first)
    broken = PLAIN_BOT.replace("hand[0]", "99")
    rejected = author.verdict(author.upload(broken))
    assert author.get(f"/bots/{first['id']}")["status"] == "active"

    write_bot(tmp_path, broken)
    command = shlex.split(rejected["error"].partition("To see it again: ")[2])
    assert "line 6: returned 99" in cardhall(*command[1:], cwd=tmp_path).stdout

    third = author.activate(PLAIN_BOT + "# mended\n")
    assert (third["version"], author.get(f"/bots/{first['id']}")["status"]) == (3, "retired")
    author.ranked(third)
    assert first["id"] not in [entry["bot_id"] for entry in author.board()]


@pytest.mark.slow
def test_a_bot_that_does_not_repeat_is_accepted_with_a_warning(service):
    by_address = PLAIN_BOT.replace("hand[0]", "hand[id(len) // 4096 // (round % 5 + 1) % 8]")
    author = service.user()
    bot = author.activate(by_address)
    assert re.search(r"did not repeat .*move \d+ of deal 0", bot["warning"])
    assert service.public.get(f"/bots/{bot['id']}")["warning"] is None


@pytest.mark.slow
def test_a_foul_goes_to_its_owner_with_the_command_that_reproduces_it(service, tmp_path):
    author = service.user()
    bot = author.activate(LATE_FOULER)
    terms = {"game": "rummy", "bots": [author.house("greedy"), bot["id"]], "deals": 22}
    match = author.finished(author.post("/matches", terms))
    foul = match["bots"][1]["fouls"][0]
    assert (foul["deal"], foul["kind"]) == (19, "illegal_move")
    assert "returned 'private mistake': that is not a card" in foul["message"]
    assert "Asked: phase1(you=1, round=1, hand=[" in foul["message"]

    for path in (f"/matches/{match['id']}", f"/matches/{match['id']}/record", "/matches"):
        public = service.user().call("GET", path).text
        assert "illegal_move" in public
        assert "private mistake" not in public

    write_bot(tmp_path, LATE_FOULER)
    command = shlex.split(foul["message"].partition("To see it again: ")[2])
    shown = cardhall(*command[1:], cwd=tmp_path).stdout
    assert "fouled in deal 19 (illegal_move): bot.py, line 12: returned 'private mistake'" in shown
