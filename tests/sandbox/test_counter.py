"""The host goes without the cycle counter during a leg, and nothing else notices."""

import ctypes
import platform
import subprocess
import threading
import time

import pytest

from referee.player import Player
from tests.commands import PLAIN_BOT
from tests.tables import play, sandboxed

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86-64 has the switch")


def has_counter():
    state = ctypes.c_int()
    assert ctypes.CDLL(None).prctl(25, ctypes.byref(state), 0, 0, 0) == 0  # PR_GET_TSC
    return state.value == 1


class Onlooker(Player):
    """Does, in the middle of a game, what the host's other code might."""

    def __init__(self, error=None):
        self.seen, self.error = [], error

    def move(self, state):
        threading.Event().wait(0.0001)
        self.seen.append((has_counter(), time.time(), time.monotonic()))
        if self.error:
            raise self.error
        return 1 if state.asked == "phase0" else state.arguments()[2][0]


def test_clocks_stay_right_while_the_counter_is_off(templates):
    onlooker, before = Onlooker(), (time.time(), time.monotonic())
    play("rummy", [sandboxed(templates, "greedy"), onlooker])
    for counter, wall, steady in onlooker.seen:
        assert not counter
        assert before[0] <= wall <= time.time()
        assert before[1] <= steady <= time.monotonic()
    assert onlooker.seen


def test_the_counter_is_back_however_a_game_ends(templates):
    for source in (PLAIN_BOT, PLAIN_BOT.replace("return 1", "1 / 0")):
        play("rummy", [sandboxed(templates, source), sandboxed(templates, "greedy")])
        assert has_counter()
    with pytest.raises(KeyError):
        play("rummy", [sandboxed(templates, "greedy"), Onlooker(KeyError())])
    assert subprocess.run(["true"]).returncode == 0
