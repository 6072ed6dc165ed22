"""`cardhall.play` and `cardhall.duel`, and the parameters that they pass to a bot."""

import random
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import cardhall
from referee.scoring import Observation
from referee.shares import _share
from tests.commands import PLAIN_BOT, cardhall_json, environment, without_cpu, write_bot

TUNABLE = """
from referee import param
WEIGHTS = param("weights", (1.0,)), param("scale", 0.5), param("bold", False), param("word", "a")
def phase0(you, round, hand, exposed):
    print(WEIGHTS)
    return 1
def phase1(you, round, hand):
    return hand[param("place", 0)]
"""


@pytest.fixture
def tunable(tmp_path):
    return write_bot(tmp_path, TUNABLE, "tunable.py")


def test_play_returns_what_the_command_prints(tunable):
    result = cardhall.play("rummy", [tunable, "house:greedy"], seed=7, deals=3, params={"place": 7})
    flags = ("--seed", 7, "--deals", 3, "--param", "place=7")
    printed = cardhall_json("play", "rummy", tunable, "house:greedy", *flags)
    assert without_cpu(result) == without_cpu(printed)
    mine, theirs = result["bots"]
    assert (mine["share"], mine["low"], mine["mean_payoff"]) == (0, 0, -theirs["mean_payoff"])
    assert 0.5 < mine["high"] < 0.7


@pytest.mark.parametrize("trusted", [False, True])
def test_parameters_take_their_defaults_types_and_reach_the_first_bot_alone(tunable, trusted):
    params = {"weights": [2, 3], "scale": 4, "bold": "yes", "word": 5, "place": 7}
    terms = {"seed": "7", "deals": 1, "debug": 4, "trusted": trusted}
    first, second = cardhall.play("rummy", [tunable] * 2, params=params, **terms)["bots"]
    assert first["log"].startswith("((2, 3), 4.0, True, '5')\n")
    assert second["log"].startswith("((1.0,), 0.5, False, 'a')\n")


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"params": {"plaec": 1}}, "never read the parameter plaec"),
        ({"params": {"scale": "big"}}, "line 3: ValueError: the parameter scale must be of type"),
        ({"params": {"scale": print}}, "must be a number, a string"),
        ({"deals": 1.5}, "deals must be a whole number"),
        ({"options": {"colour": 1}}, "no option 'colour'"),
        ({"bots": "mine.py"}, "bots is a list"),
        ({"bots": [print, "house:greedy"]}, "a bot is a path"),
    ],
)
def test_a_mistake_is_named(tunable, terms, cause):
    with pytest.raises(cardhall.InputError, match=cause):
        cardhall.play("rummy", **{"bots": [tunable, "house:greedy"], "deals": 1, **terms})


@pytest.mark.slow
def test_duel_returns_what_the_command_prints(tunable):
    result = cardhall.duel("rummy", tunable, tunable, seed="7", cap=4, params={"place": 7})
    flags = ("--seed", 7, "--cap", 4, "--param", "place=7")
    assert result == cardhall_json("duel", "rummy", tunable, tunable, *flags)
    with pytest.raises(cardhall.InputError, match="never read the parameter depth"):
        cardhall.duel("rummy", tunable, tunable, cap=1, params={"depth": 7})


def test_a_duels_other_seats_can_be_filled(tmp_path):
    broken = write_bot(tmp_path, "def act(view): 1 / 0")
    result = cardhall.duel("tarot", "house:greedy", "house:greedy", cap=4, fill=broken)
    assert result["forfeited_by"] == ["house"]


@pytest.mark.slow
def test_threads_that_come_and_go_play_the_same_match_and_add_no_processes():
    def digest(_):
        return cardhall.play("dice", ["house:greedy"] * 2, seed="7", deals=2)["digest"]

    before, digests = len(psutil.Process().children(recursive=True)), set()
    for _ in range(3):
        with ThreadPoolExecutor(2) as threads:
            digests.update(threads.map(digest, range(4)))
    assert digests == {digest(0)}
    assert len(psutil.Process().children(recursive=True)) <= before + 2


@pytest.mark.slow
def test_no_process_outlives_a_pause_or_the_program(tmp_path):
    program = f"""
import cardhall, cardhall.local.pool as pool, psutil
def play():
    cardhall.play("rummy", [{str(write_bot(tmp_path, PLAIN_BOT))!r}] * 2, deals=1)
pool.IDLE_SECONDS = 0
play()
pool.POOL._timer.join()
assert not psutil.Process().children()
pool.IDLE_SECONDS = 1000
play()
print(psutil.Process().children()[0].pid)
"""
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment())
    assert not psutil.pid_exists(int(printed))


@pytest.mark.parametrize(("win", "draw", "deals"), [(0.2, 0.6, 100), (0.6, 0.3, 30), (0.9, 0, 100)])
def test_the_interval_holds_the_true_share(win, draw, deals):
    chance, held = random.Random(deals), 0
    outcomes = [Observation(pattern, 1) for pattern in ((0, 1), (0, 0), (1, 0))]
    for _ in range(1000):
        found = _share(Counter(chance.choices(outcomes, (win, draw, 1 - win - draw), k=deals)), 0)
        held += found.low <= win + draw / 2 <= found.high
    assert 930 <= held <= 985
