"""What a bot can know, and how long it lives."""

import marshal
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from referee.chance import deal_seed
from referee.games import get_game
from referee.player import Sitting
from sandbox.errors import SandboxError
from sandbox.host import process
from tests.commands import PLAIN_BOT, ROOT, environment
from tests.playing import play, sandboxed
from worker.seats.fork_servers import ForkServers

SEED = "5eed0f7e57c0ffee5eed0f7e57c0ffee"
SPINNER = PLAIN_BOT.replace("return 1", "print('spinning')\n    while True: pass")
THINKER = PLAIN_BOT.replace("return 1", "return 1 if round > 1 else sum(range(10**6)) % 2")


def seated(player, seat=0, seed=SEED):
    """Start a game of rummy for the player, and return its state."""
    sitting, state = Sitting(0, 0, seat, seed), get_game("rummy").start(seed, 2, {})
    player.start(sitting)
    player.begin_game(sitting, state)
    return state


def memory_of(pid):
    parts = []
    try:
        with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
            for line in Path(f"/proc/{pid}/maps").read_text().splitlines():
                start, end = (int(address, 16) for address in line.split()[0].split("-"))
                if line.split()[1].startswith("rw"):
                    parts.append(os.pread(memory.fileno(), end - start, start))
    except PermissionError:
        pytest.skip("reading a bot's memory needs root and the right to trace")
    return b"".join(parts)


@pytest.mark.slow
def test_a_bots_memory_holds_no_seed_no_other_hand_no_other_source_and_no_secret(monkeypatch):
    monkeypatch.setenv("CARDHALL_SECRET_KEY", "hush-4c1d9e")
    keeper = "import marshal\ndef newgame(you, hand):\n    global kept\n"
    keeper += "    kept = bytes(hand), marshal.dumps(hand, 2)\n" + PLAIN_BOT
    seed = deal_seed(SEED, 1)
    with ForkServers(["rummy"]) as fork_servers:
        play("rummy", [sandboxed(fork_servers, f"{PLAIN_BOT}# earlier-bot"), "random"], seed=SEED)
        players = [sandboxed(fork_servers, f"{keeper}# source-of-{seat}") for seat in (0, 1)]
        for seat, player in enumerate(players):
            state = seated(player, seat, seed)
            player.end_game(state)
        memories = [memory_of(player._process.pid) for player in players]
        for player in players:
            player.close()

    for seat, hand in enumerate(state.hands):
        as_sent = marshal.dumps(hand, 2)
        for private in (bytes(hand), as_sent, b"source-of-%d" % seat):
            assert private in memories[seat]
            assert private not in memories[1 - seat]
    secrets = [SEED.encode(), seed.encode(), bytes.fromhex(seed), b"hush-4c1d9e", b"earlier-bot"]
    assert [secret for secret in secrets for memory in memories if secret in memory] == []


def test_nothing_survives_a_leg(fork_servers):
    source = """
import os, sys, referee

def newgame(you, hand):
    frame = sys._getframe()
    while frame.f_code.co_name != "_serve_commands":
        frame = frame.f_back
    remains = [n for n in ("status", "usage") if n in frame.f_locals]
    remains += filter(None, sys.modules["sandbox.inside.kernel"]._wait_result.raw)
    print(hasattr(referee, "note"), dict(os.environ), remains, told)
    referee.note = os.environ["NOTE"] = str(hand)

frame = sys._getframe()
while "request" not in frame.f_locals:
    frame = frame.f_back
told = frame.f_locals["request"].log_level, frame.f_locals["request"].log_bytes
"""
    player = sandboxed(fork_servers, source + PLAIN_BOT)
    assert play("rummy", [player, "random"]).results.fouls == []
    assert player.log.text() == "False {} [] (9, 65536)\n" * 2


def test_a_bot_holds_only_its_pipes(fork_servers):
    seated(player := sandboxed(fork_servers, PLAIN_BOT))
    try:
        held = {p.name: os.readlink(p) for p in Path(f"/proc/{player._process.pid}/fd").iterdir()}
    except PermissionError:
        pytest.skip("listing a bot's descriptors needs root")
    finally:
        player.close()
    assert {number: link[:5] for number, link in held.items()} == dict.fromkeys("1234", "pipe:")


def test_the_clock_is_withheld_from_machine_code_too(fork_servers):
    source = """
import sys, numpy
libc = sys.modules["sandbox.inside.kernel"].libc
buffer = bytes(bytearray(16))
for clock in range(12):
    libc.clock_gettime(clock, buffer)
    assert not any(buffer), clock
libc.gettimeofday(buffer, None)
assert not any(buffer) and libc.time(None) <= 0 and numpy.datetime64("now").astype(int) <= 0
"""
    assert (
        play("rummy", [sandboxed(fork_servers, source + PLAIN_BOT), "random"]).results.fouls == []
    )


def test_cpu_used_out_of_turn_is_charged(fork_servers):
    source = """
import sys
libc = sys.modules["sandbox.inside.kernel"].libc
def powerup(you):
    libc.write(4, b"=null\\n", 6)
    while True: pass
"""
    player = sandboxed(fork_servers, source + PLAIN_BOT, load_seconds=0.2)
    player.start(Sitting(0, 0, 0, SEED))
    child = player._process
    wait_until(lambda: child._cpu_time() > 0.3)
    child.set_budget(0.05)
    assert child._deadline < child._cpu_time()
    player.close()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.slow
@pytest.mark.parametrize("victim", ["child", "fork server"])
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
@pytest.mark.parametrize("thinking", [False, True])
def test_a_kill_from_outside_is_our_fault(fork_servers, victim, number, thinking):
    player = sandboxed(fork_servers, SPINNER, game_seconds=30)

    def kill(*ignored):
        pid = player._process.pid
        os.kill(pid if victim == "child" else psutil.Process(pid).ppid(), number)

    player.log.add = kill if thinking else lambda *ignored: None
    state = seated(player)
    if not thinking:
        kill()
    with pytest.raises(SandboxError):
        player.move(state)
    player.close()
    assert play("rummy", [sandboxed(fork_servers, PLAIN_BOT), "random"]).results.fouls == []


def test_a_child_that_gets_no_cpu_is_our_fault(fork_servers, monkeypatch):
    monkeypatch.setattr(process, "_BLOCKED_CHECKS", 2)
    monkeypatch.setattr(process, "_STARVED_CHECKS", 8)
    state = seated(player := sandboxed(fork_servers, PLAIN_BOT, game_seconds=0.1))
    child = psutil.Process(player._process.pid)
    child.suspend()
    wait_until(lambda: child.status() == psutil.STATUS_STOPPED)
    with pytest.raises(SandboxError, match="got no CPU time"):
        player.move(state)


@pytest.mark.slow
def test_busy_cores_cost_an_honest_bot_nothing(fork_servers):
    state = seated(player := sandboxed(fork_servers, THINKER, game_seconds=0.15))
    # At a tenth of a core, its thinking takes longer than its budget.
    os.setpriority(os.PRIO_PROCESS, player._process.pid, 10)
    os.sched_setaffinity(player._process.pid, cores := sorted(os.sched_getaffinity(0))[:2])
    with ExitStack() as stack:
        for core in cores * 2:
            rival = stack.enter_context(subprocess.Popen(["sh", "-c", "while :; do :; done"]))
            stack.callback(rival.kill)
            os.sched_setaffinity(rival.pid, {core})
        assert player.move(state) == 0
    player.close()


HOST = """
import sys
from tests.playing import play, sandboxed
from worker.seats.fork_servers import ForkServers

player = sandboxed(ForkServers(["rummy"]), sys.argv[1], game_seconds=float(sys.argv[2]))
player.log.add = lambda *ignored: print("in play", flush=True)
print(play("rummy", [player, "random"], deals=3).results.fouls)
"""


@contextmanager
def host_in_play(source, seconds):
    """A host in a process of its own, and its fork server and child."""
    command = [sys.executable, "-c", HOST, source, str(seconds)]
    with psutil.Popen(command, stdout=subprocess.PIPE, cwd=ROOT, env=environment()) as host:
        family = [host]
        try:
            assert host.stdout.readline() == b"in play\n"
            host.suspend()
            family += host.children(recursive=True)
            yield family
        finally:
            for member in family:
                with suppress(psutil.NoSuchProcess):
                    member.kill()


@pytest.mark.slow
def test_no_bot_outlives_its_host():
    def is_dead(member):
        with suppress(psutil.NoSuchProcess):
            return member.status() == psutil.STATUS_ZOMBIE
        return True

    with host_in_play(SPINNER, 100) as family:
        assert len(family) == 3
        family[0].kill()
        wait_until(lambda: all(map(is_dead, family)))


@pytest.mark.slow
@pytest.mark.parametrize("frozen", [1, 3], ids=["the host", "every process"])
def test_being_frozen_and_woken_is_no_foul(frozen):
    with host_in_play(f"{THINKER}\ndef newgame(you, hand): print(1)", 0.4) as family:
        for member in family[:frozen]:
            member.suspend()
        time.sleep(1.3)
        for member in family[:frozen]:
            member.resume()
        assert family[0].stdout.read().splitlines()[-1] == b"[]"
