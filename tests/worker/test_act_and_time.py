"""`act`, `time_left`, and the names of `referee` that an upload may import."""

import pytest

from referee.bots.limits import Limits
from referee.bots.program import Program
from referee.bots.trusted import TrustedPlayer
from referee.games import NAMES, get_game
from referee.records.substitute import SubstitutePlayer
from tests.commands import PLAIN_BOT
from tests.playing import play, program_of, sandboxed
from worker.rehearsal import rehearse

RUMMY = get_game("rummy")
TIMED = """
from referee import time_left
def phase0(you, round, hand, exposed):
    began, steps = time_left(), 0
    while round == 1 and time_left() > began - 0.005:
        steps += 1
    print(round, began)
    return 1 - steps % 2
def phase1(you, round, hand):
    return hand[0]
"""


def checked(fork_servers, source, **limits):
    return rehearse(RUMMY, "bot", program_of(RUMMY, source), fork_servers, Limits(**limits))


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in NAMES if name != "rummy"])
def test_act_answers_every_question(fork_servers, name):
    source = f"""
from referee.games.{name}._house import greedy
DEFAULTS = { {callback.name: callback.default for callback in get_game(name).callbacks} }
def act(view):
    return getattr(greedy, view.asked, lambda view: DEFAULTS[view.asked])(view)
"""
    others = ["greedy"] * (get_game(name).ladder_bots - 1)
    expected = play(name, ["greedy", *others]).digest()
    for bot in (source, sandboxed(fork_servers, source, name)):
        assert play(name, [bot, *others]).digest() == expected


def test_act_is_found_among_several_files_and_gives_way_to_the_games_callbacks(fork_servers):
    act = "def act(view):\n    return 1 if view.asked == 'phase0' else view.hand[0]"
    expected = play("rummy", [PLAIN_BOT, "greedy"]).digest()
    for files in (
        {"mine.py": act, "util.py": "import os"},
        {"mine.py": PLAIN_BOT + "def act(): pass"},
        {"mine.py": PLAIN_BOT, "agent.py": "def act(): pass"},
    ):
        program = Program({path: text.encode() for path, text in files.items()})
        assert play("rummy", [sandboxed(fork_servers, program), "greedy"]).digest() == expected


def test_an_illegal_answer_names_act_and_the_view(fork_servers):
    foul = play("rummy", [sandboxed(fork_servers, "\ndef act(view): 5"), "greedy"]).results.fouls[0]
    assert foul.message.startswith("bot.py, line 2: returned None")
    assert "Asked: act(view=View(" in foul.message


@pytest.mark.parametrize("trusted", [False, True])
def test_time_left_falls_in_milliseconds_and_starts_again_each_game(fork_servers, trusted):
    player = sandboxed(fork_servers, TIMED)
    if trusted:
        player = TrustedPlayer(RUMMY, player.program, player.log)
    assert play("rummy", [player, "greedy"], deals=2).results.fouls == []
    lines = [line.split() for line in player.log.text().splitlines()]
    assert all(len(left.partition(".")[2]) <= 3 for _, left in lines)
    firsts, seconds = ([float(left) for at, left in lines if at == n] for n in "12")
    assert len(firsts) == player.usage.games == 4
    assert all(
        1.5 < after <= before - 0.004 < 2 for before, after in zip(firsts, seconds, strict=True)
    )
    assert player.usage.timed
    assert 0.004 < player.usage.cpu_per_game <= player.usage.worst_cpu


@pytest.mark.slow
def test_a_timed_bot_gets_no_warning_unless_a_contest_forbids_it(fork_servers):
    verdict = checked(fork_servers, TIMED)
    assert (verdict.error, verdict.warning) == (None, None)
    assert "time_left, which this contest" in checked(fork_servers, TIMED, time_left=False).error


def test_asking_the_time_for_ever_is_a_time_foul(fork_servers):
    source = "from referee import time_left\ndef act(view):\n    while True: time_left()"
    player = sandboxed(fork_servers, source, game_seconds=0.05)
    assert {foul.kind for foul in play("rummy", [player, "greedy"]).results.fouls} == {"time"}
    assert player.usage.worst_cpu >= 0.05


@pytest.mark.parametrize(
    "line",
    [
        "from referee.games.rummy._house.expert import *",
        "from referee.games.rummy import _house",
        "from referee import loop",
        "import referee.bots.program",
        "import importlib; importlib.import_module('._house.expert', 'referee.games.rummy')",
    ],
)
def test_an_upload_may_not_import_private_names_but_a_stored_version_may(fork_servers, line):
    assert "not one of the public names" in checked(fork_servers, line + PLAIN_BOT).error
    sandboxed(fork_servers, line + PLAIN_BOT).check_loads()


@pytest.mark.slow
def test_public_names_may_be_imported(fork_servers):
    lines = "from referee import *\nfrom referee.games import tarot\nimport referee.games.rummy\n"
    lines += "from referee.games.tarot import strategy, DECK"
    assert checked(fork_servers, lines + PLAIN_BOT).error is None


def substituted(record, source, *place):
    substitute = SubstitutePlayer(
        record, 0, TrustedPlayer(RUMMY, program_of(RUMMY, source)), *place
    )
    return substitute.play(), substitute


@pytest.mark.parametrize("early", ["hand[1]", "99", "1 / 0"])
def test_a_mended_bot_reaches_the_deal_that_it_lost(early):
    record = play("rummy", [PLAIN_BOT, "greedy"], deals=4)
    source = PLAIN_BOT.replace("hand[0]", f"hand[0] if games > 3 else {early}")
    source += "import referee\ngames = 0\ndef newgame(you, hand):\n    global games; games += 1"
    differences, substitute = substituted(record, source, 3)
    if early == "1 / 0":  # Each foul starts it afresh, as in a match.
        assert [text.partition(" differs")[0] for text in differences] == [
            f"deal 3, rotation {rotation}" for rotation in (0, 1)
        ]
    else:
        assert (differences, substitute.fouls) == ([], [])


def test_a_bot_is_shown_from_a_move_on_and_past_its_old_fouls():
    old = PLAIN_BOT.replace("hand[0]", "hand[0] if round < 3 else 99")
    record = play("rummy", [old, "greedy"], deals=2)
    differences, _ = substituted(record, PLAIN_BOT, 1)
    assert differences[0].startswith("move 10 of deal 1, rotation 0 differs: the bot returns")
    differences, substitute = substituted(record, PLAIN_BOT.replace("[0]", "[1]"), 1, 5)
    assert substitute.first_moves[0].startswith("move 5 of deal 1, rotation 0: the bot draws")
    assert differences[0].startswith("move 6 of deal 1, rotation 0 differs")
