"""The CPU wall stands whether or not the alarm can ring, and the alarm rests with the host."""

import multiprocessing
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from referee.errors import FoulError
from sandbox.host import alarm
from sandbox.host.alarm import ALARM, CHECK_MS
from tests.commands import PLAIN_BOT
from tests.playing import play, sandboxed
from tests.worker.test_isolation import seated, wait_until
from worker.seats.fork_servers import ForkServers

# A bot that printed first would be waited for by polling, and not by the alarm.
SILENT_SPINNER = PLAIN_BOT.replace("return 1", "while True: pass")
BLOCKER = "import sys\n" + PLAIN_BOT.replace(
    "return 1", 'sys.modules["sandbox.inside.channel"].receive()'
)


def verdicts():
    def verdict(source):
        bot = sandboxed(fork_servers, source, game_seconds=0.2)
        fouls = play("rummy", [bot, "random"]).results.fouls
        return {foul.message.split(": ")[1].partition(" (")[0] for foul in fouls}

    with ForkServers(["rummy"]) as fork_servers:
        return [verdict(source) for source in (PLAIN_BOT, SILENT_SPINNER, BLOCKER)]


def in_a_thread(monkeypatch):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(verdicts).result()


def in_a_fork_while_the_timer_runs(monkeypatch):
    read_at_once()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply(verdicts)


def with_the_signal_blocked_and_ignored(monkeypatch):
    ALARM.stop()
    signal.signal(signal.SIGURG, signal.SIG_IGN)
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGURG])
    return verdicts()


def with_no_timer_to_be_had(monkeypatch):
    ALARM.stop()
    monkeypatch.setattr(alarm, "_SIGEV_THREAD_ID", -1)  # The kernel refuses it.
    monkeypatch.setattr(ALARM, "_set_timer", None)
    assert read_at_once() is None
    return verdicts()


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
@pytest.mark.parametrize(
    "way",
    [
        in_a_thread,
        in_a_fork_while_the_timer_runs,
        with_the_signal_blocked_and_ignored,
        with_no_timer_to_be_had,
    ],
)
def test_a_bot_that_never_answers_is_stopped(way, monkeypatch):
    assert way(monkeypatch) == [
        set(),
        {"used more than its 0.2 s of CPU time"},
        {"stopped to wait for something that never comes"},
    ]


def test_an_answer_just_past_the_budget_is_a_foul_though_no_ring_came(fork_servers, monkeypatch):
    late = PLAIN_BOT.replace("return 1", "return sum(range(10**6)) % 2")
    state = seated(bot := sandboxed(fork_servers, late, game_seconds=0.002))
    ALARM.stop()
    monkeypatch.setattr(alarm, "_REPEATING", alarm._STOPPED)
    with pytest.raises(FoulError, match=r"used more than its 0\.002 s"):
        bot.move(state)


def test_no_ring_cuts_short_the_printing_of_a_result(fork_servers):
    size, (reading, writing) = 1_000_000, os.pipe()
    play("rummy", [sandboxed(fork_servers, "greedy"), "random"])

    def read_late():
        time.sleep(3 * CHECK_MS / 1000)
        with open(reading, "rb") as pipe:
            return pipe.read()

    with ThreadPoolExecutor(1) as pool, open(writing, "wb", buffering=0) as pipe:
        pool.submit(read_late)
        assert pipe.write(bytes(size)) == size


def read_at_once():
    with open("/dev/zero", "rb") as zeros:
        return ALARM.read(zeros.fileno(), 1, lambda: None)


def test_it_rings_on_after_a_slow_look_and_keeps_its_horizon_ahead():
    reading, writing = os.pipe()
    looks = []

    def check():
        looks.append("begun")
        time.sleep(3 * CHECK_MS / 1000)
        looks.append("done")
        if len(looks) == 6:
            os.write(writing, b"!")

    started = time.monotonic()
    assert ALARM.read(reading, 1, check) == b"!"
    assert looks[:6] == ["begun", "done"] * 3
    assert ALARM.time_bound > started + 9 * CHECK_MS / 1000
    os.close(reading)
    os.close(writing)


def test_the_timer_stops_when_nobody_waits():
    assert read_at_once() == b"\0"
    wait_until(lambda: ALARM._timer_thread is None)
    time_bound = ALARM.time_bound
    time.sleep(3 * CHECK_MS / 1000)
    assert ALARM.time_bound == time_bound
