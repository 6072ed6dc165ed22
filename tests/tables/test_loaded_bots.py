"""Bots stay loaded between a table's turns, within a bound, and tables do not wait for others."""

from collections import Counter

import psutil
import pytest

from tests.api.site import on_sqlite
from tests.servers import wait_for
from tests.wasm.modules import module
from worker.queue.tables import TableWorker
from worker.seats.fork_servers import ForkServers
from worker.seats.player import SandboxedPlayer

PLAIN = """
def phase0(you, round, hand, exposed):
    return 1
def phase1(you, round, hand):
    return hand[-1]
"""
LARGE = "ballast = b'x' * 40_000_000" + PLAIN
TIMED = """
from referee import time_left
def phase0(you, round, hand, exposed):
    return 1
def phase1(you, round, hand):
    sum(range(300_000 * (round < 6)))
    return hand[int(1000 * time_left()) % len(hand)]
"""
SLOW_AT_ITS_TURN = PLAIN.replace("    return 1", "    while you == 2: pass\n    return 1")


@pytest.fixture
def calls(monkeypatch):
    """Counts the loads of bots and the questions put to them."""
    counts = Counter()

    def count(name):
        real = getattr(SandboxedPlayer, name)

        def counted(player, argument):
            counts[name] += 1
            return real(player, argument)

        monkeypatch.setattr(SandboxedPlayer, name, counted)

    count("start"), count("move")
    return counts


def take_turn(tables, table=None, worker=None):
    """The person's two moves, and then the bot's."""
    if table:
        tables.choose(table)
    assert tables.move(1).status_code == 200
    assert tables.move(tables.get().json["view"]["hand"][0]).status_code == 200
    (worker or tables.worker).run(tables.job().id)
    assert tables.get().json["ask"] == "phase0"


@pytest.mark.slow
def test_a_late_turn_asks_a_bot_no_more_than_an_early_one(tables, calls):
    tables.open("rummy", "me", "house:random")
    for turn in range(1, 9):
        take_turn(tables)
        assert calls == {"start": 1, "move": 2 * turn}


@pytest.mark.slow
def test_over_the_memory_bound_a_large_bot_makes_room_and_is_rebuilt(tables, calls):
    large, small = tables.activate(LARGE), "house:random"
    tables.restart_worker(90_000_000)
    opened = [tables.open("rummy", "me", bot) for bot in (small, large, large)]
    calls.clear()
    for table in opened:
        take_turn(tables, table)
    take_turn(tables, opened[0])
    assert calls == {"start": 3, "move": 8}
    take_turn(tables, opened[1])
    assert calls == {"start": 4, "move": 12}
    assert tables.get().json["notices"] == []


@on_sqlite
def test_a_loaded_bot_cannot_run_between_its_turns(tables):
    tables.open("rummy", "me", "house:random")
    for _ in range(2):
        take_turn(tables)
        children = psutil.Process().children(recursive=True)
        wait_for(lambda found=children: psutil.STATUS_STOPPED in [c.status() for c in found], 10)


def test_a_worker_catches_up_with_turns_that_another_took(tables, settings, fork_servers, calls):
    other = TableWorker(settings, fork_servers)
    tables.open("rummy", "me", "house:random")
    for worker in (tables.worker, other, tables.worker):
        take_turn(tables, worker=worker)
    other.close()
    assert calls == {"start": 2, "move": 2 + 4 + 4}
    assert tables.get().json["notices"] == []


@pytest.mark.slow
@on_sqlite
def test_a_timed_bot_plays_on_though_it_does_not_repeat_its_moves(tables):
    tables.restart_worker(0)
    tables.open("rummy", tables.activate(TIMED), "me")
    tables.work()
    tables.change_last_discard()
    for _ in range(4):
        take_turn(tables)
    table = tables.get().json
    assert (table["notices"], table["seats"][0]["name"]) == ([], "mine")


@pytest.mark.slow
@on_sqlite
def test_a_loaded_bot_has_one_budget_for_the_whole_game(tables):
    source = TIMED.replace("    return 1", "    print(time_left())\n    return 1")
    tables.open("rummy", "me", tables.activate(source))
    tables.play_out()
    left = [float(message["text"]) for message in tables.get("/log").json["messages"][:4]]
    assert len(left) == 4
    assert left == sorted(set(left), reverse=True)


@pytest.mark.slow
def test_slow_tables_delay_only_themselves(tables, settings):
    slow = tables.activate(SLOW_AT_ITS_TURN)
    vars(settings)["limits"] = type(settings.limits)(game_seconds=600)
    with ForkServers() as fork_servers:
        worker = TableWorker(settings, fork_servers)
        stuck = [tables.open("rummy", "house:random", "house:random", slow, "me") for _ in "ab"]
        tables.open("rummy", "house:random", "me")
        wait_for(lambda: worker.tick() and tables.get().json["ask"])
        for table in stuck:
            tables.choose(table)
            assert tables.get().json["step"] == 0
        worker.close()


@pytest.mark.slow
@on_sqlite
def test_a_webassembly_bot_plays_on_when_it_is_rebuilt_at_each_turn(tables):
    tables.restart_worker(0)
    tables.open("rummy", tables.activate(bytes(module(text=r"move #1\n"))), "me")
    tables.work()
    for _ in range(4):
        take_turn(tables)
    table = tables.get().json
    assert (table["notices"], table["seats"][0]["name"]) == ([], "mine")


@on_sqlite
def test_the_memory_that_bots_share_does_not_count_against_the_bound(tables, calls):
    tables.restart_worker(24_000_000)  # Each is over 10 MB with what it shares.
    opened = [tables.open("rummy", "me", "house:random") for _ in range(3)]
    calls.clear()
    for table in opened * 2:
        take_turn(tables, table)
    assert calls["start"] == 3
