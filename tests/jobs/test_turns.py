"""Work that is paused, saved and taken up again comes out as if it had never stopped."""

import os
import threading
from contextlib import closing
from functools import partial

import psutil
import pytest
from sqlalchemy import func, select, update

from ladder.accounts.models import User
from ladder.bots.models import Bot
from ladder.jobs import processes
from ladder.jobs.cancelling import cancel_match, cancel_work_of_user
from ladder.jobs.models import Job, Share, StoredPiece, WorkerVersion
from ladder.matches.matches import queue_match
from ladder.matches.models import StoredMatch, StoredRecord
from referee.games import get_game
from referee.match import Match
from referee.records.record import parse
from tests.api.site import on_sqlite, sign_up, upload
from tests.commands import PLAIN_BOT
from tests.playing import play, sandboxed
from tests.servers import wait_for
from tests.stored import act, activate, add_version, status
from tests.wasm.modules import module
from worker.queue import turns
from worker.queue.jobs import JobRunner

# Its moves depend on its memory, it logs, and its fouls add up to a forfeit across legs.
REMEMBERING = """
games = moves = 0

def newgame(you, hand):
    global games
    games += 1
    print(f"game {games} {'x' * 200}\\n" * 40)

def phase0(you, round, hand, exposed):
    global moves
    moves += 1
    return None if games == 3 or (games == 1 and round == 2) else moves % 2

def phase1(you, round, hand):
    return hand[moves % len(hand)]
"""


@pytest.fixture
def runner(database, settings):
    with closing(JobRunner(settings.model_copy(update={"paused_jobs": 2}))) as started:
        yield started


@pytest.fixture
def short_turns(monkeypatch):
    """A turn is then one leg."""
    monkeypatch.setattr(turns, "TURN_SECONDS", 3600)
    monkeypatch.setattr(turns, "SAVE_SECONDS", 0)


def ask(database, name, bots=(2, 2), deals=1, block_size=200):
    with database.write() as session:
        user = session.scalar(select(User).where(User.name == name))
        session.add(user := user or User(name=name, folded_name=name))
        session.flush()
        match = Match(get_game("rummy"), 2, "7", deals, block_size=block_size)
        return queue_match(session, match, bots, False, requester_id=user.id).id


def bots_running():
    servers = (each for each in psutil.Process().children() if "python" in each.name())
    return sum(len(server.children()) for server in servers)


def count(database, model):
    return act(database, lambda session: session.scalar(select(func.count()).select_from(model)))


def test_a_match_that_changes_hands_after_each_leg_has_the_same_record_and_log(
    database, settings, fork_servers, runner, monkeypatch
):
    monkeypatch.setattr(turns, "TURN_SECONDS", 0.02)
    monkeypatch.setattr(turns, "SAVE_SECONDS", 0)
    bot = activate(database, add_version(database, settings))
    with database.write() as session:
        session.get(Bot, bot).upload.content = REMEMBERING.encode()
    match = ask(database, "ada", (bot, 2), deals=22, block_size=5)
    saved = 0
    while runner.take_turn():
        if count(database, StoredPiece) > saved:
            saved += 1
            runner._give_back_all()  # As when the worker stops.
            assert status(database, match) == "running"
    assert (saved, count(database, StoredPiece)) == (9, 0)

    players = [sandboxed(fork_servers, source) for source in (REMEMBERING, "greedy")]
    whole = play("rummy", players, deals=22, block_size=5)
    assert {foul.rotation for foul in whole.results.fouls} == {0, 1}
    assert players[0].log.full
    with database.read() as session:
        stored = session.get(StoredMatch, match)
        assert parse(session.get(StoredRecord, match).content)[0].results == whole.results
        assert (stored.digest, stored.decisions) == (
            whole.digest(),
            sum(player.decisions for player in players),
        )
        assert stored.entries[0].messages() == list(map(list, players[0].log.messages))
        assert stored.entries[0].fouls[0]["message"] == whole.results.fouls[0].message


@pytest.mark.slow
def test_a_check_and_a_match_pass_one_users_long_legs(client, database, runner, monkeypatch):
    monkeypatch.setattr(turns, "TURN_SECONDS", 0.05)
    monkeypatch.setattr(turns, "SAVE_SECONDS", 3600)
    cores = os.sched_getaffinity(0)
    long = [ask(database, "hog", deals=10_000) for _ in range(5)]
    runner.take_turn()
    bot = upload(client, sign_up(client, "new"), PLAIN_BOT).json["id"]
    short = ask(database, "new")
    while count(database, Job) > 5:
        runner.take_turn()
    assert act(database, lambda session: session.get(Bot, bot).status) == "active"
    assert [status(database, m) for m in (short, *long)] == ["finished", "running", *["queued"] * 4]
    runner.close()
    assert os.sched_getaffinity(0) == cores


@pytest.mark.slow
@on_sqlite
def test_few_jobs_wait_in_memory_and_the_rest_still_get_played(database, runner, monkeypatch):
    monkeypatch.setattr(turns, "TURN_SECONDS", 0)
    monkeypatch.setattr(turns, "SAVE_SECONDS", 3600)
    matches, before = [ask(database, f"user{n}", deals=20) for n in range(5)], bots_running()
    for _ in range(20):
        runner.take_turn()
        # As if each turn took as long, so that the order does not depend on the machine.
        act(database, lambda session: session.execute(update(Share).values(clock=0)))
    assert bots_running() - before == 2 * 2
    is_long = act(database, lambda session: session.scalars(select(Job.is_long)).all())
    assert is_long.count(True) == 3
    monkeypatch.setattr(turns, "TURN_SECONDS", 3)
    runner.drain()
    with database.read() as session:
        (digest,) = {session.get(StoredMatch, match).digest for match in matches}
    assert digest == play("rummy", ["greedy"] * 2, deals=20).digest()


def test_a_cancelled_match_loses_its_bots_and_its_pieces(
    database, runner, short_turns, monkeypatch
):
    match, before = ask(database, "ada", deals=2, block_size=1), bots_running()
    runner.take_turn()
    assert count(database, StoredPiece) == 1
    monkeypatch.setattr(turns, "TURN_SECONDS", 0)
    for _ in range(3):
        runner.take_turn()
    assert bots_running() == before + 2
    act(database, cancel_match, match, None)
    runner.take_turn()
    assert (bots_running(), count(database, StoredPiece)) == (before, 0)
    assert not runner.take_turn()
    assert status(database, match) == "failed"


def slow_to_compile(filename):
    if filename.endswith(".c"):
        # The comment takes time but no memory, so no other limit ends the compiler first.
        includes = "#if __INCLUDE_LEVEL__ < 100\n#include __FILE__\n#include __FILE__\n#endif\n"
        return f"{includes}/*{'* ' * 50_000}*/".encode()
    work = "(drop (call $sched_yield))" * 20
    return bytes(module(more=f"(func {work})" * 20_000))


def paused_at_work():
    paused = (p for p in psutil.Process().children(True) if p.status() == psutil.STATUS_STOPPED)
    return [process for process in paused if process.cpu_times().user > 0.5]


@pytest.mark.slow
@on_sqlite
@pytest.mark.parametrize("filename", ["bot.c", "bot.wasm"])
@pytest.mark.parametrize("in_mid_turn", [False, True])
def test_a_compiler_waits_its_turn_and_ends_with_its_job(
    client, database, runner, monkeypatch, filename, in_mid_turn
):
    monkeypatch.setattr(turns, "TURN_SECONDS", 0.2)
    bot = upload(client, sign_up(client, "hog"), slow_to_compile(filename), filename).json["id"]
    compilers = wait_for(lambda: runner.take_turn() and paused_at_work())
    owner = act(database, lambda session: session.get(Bot, bot).owner_id)
    cancel = partial(act, database, cancel_work_of_user, owner, "suspended")
    if in_mid_turn:
        monkeypatch.setattr(turns, "TURN_SECONDS", 3600)
        threading.Timer(0.2, cancel).start()
    else:
        cancel()
    (run,) = runner._runs.values()
    runner.drain()
    assert run.store is None  # The compiler gave no verdict.
    assert not psutil.wait_procs(compilers, timeout=20)[1]


@on_sqlite
def test_pieces_outlive_a_restart_but_not_an_upgrade(database, runner, short_turns):
    act(database, processes.declare_worker_version)
    ask(database, "ada")
    while not count(database, StoredPiece):
        runner.take_turn()
    act(database, processes.declare_worker_version)
    assert count(database, StoredPiece) == 1
    act(database, lambda session: setattr(session.get(WorkerVersion, 1), "text", "older"))
    act(database, processes.declare_worker_version)
    assert count(database, StoredPiece) == 0
