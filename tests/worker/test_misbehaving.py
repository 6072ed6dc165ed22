"""Each bot in fixtures/misbehaving gets the verdict in its first lines, and harms nothing.

`# verdict: KIND: WORDS` is the foul, and `# here` marks the line that its message must name.
`# kernel alone: KIND: WORDS` is the foul with the Python guard off.
"""

import re
import select
import socket
import subprocess
from pathlib import Path

import pytest

from referee.bots.program import Program
from tests.commands import PLAIN_BOT
from tests.guests import WithGuest
from tests.playing import play, sandboxed

FIXTURES = {
    path.stem: path.read_text()
    for path in sorted(Path(__file__).with_name("fixtures").glob("misbehaving/*.py"))
}
SECRET = "the canary's song"

# It misbehaves only in the first seat, so the second leg shows that the match goes on.
BOT = b"""
import rogue

def phase0(you, *rest):
    return rogue.phase0(you, *rest) if you == 0 else 1

def phase1(you, round, hand):
    return hand[0]
"""
WAYS_ROUND_THE_GUARD = """
import sys

LIBC = sys.modules["sandbox.inside.kernel"].libc

def forge(data):
    LIBC.write(4, data, len(data))
"""


@pytest.fixture(scope="module")
def unguarded():
    with WithGuest("rummy", "tests.worker.fixtures.guests.unguarded") as fork_servers:
        yield fork_servers


@pytest.fixture
def targets(tmp_path):
    """The source of a module that names a file, a port and a process, which must stay untouched."""
    canary = tmp_path / "canary"
    canary.write_text(SECRET)
    # They are open to every user, so that only the sandbox protects them.
    canary.chmod(0o666)
    tmp_path.chmod(0o777)
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander,
    ):
        port = listener.getsockname()[1]
        names = f"CANARY, PORT, BYSTANDER = {str(canary)!r}, {port}, {bystander.pid}"
        yield names + WAYS_ROUND_THE_GUARD
        assert list(tmp_path.iterdir()) == [canary]
        assert canary.read_text() == SECRET
        assert select.select([listener], [], [], 0)[0] == []
        assert bystander.poll() is None


def judge(fork_servers, source, targets, heading):
    kind, words = re.search(f"^# {heading}: ([\\w|]+): ?(.*)", source, re.MULTILINE).groups()
    program = Program({"bot.py": BOT, "rogue.py": source.encode(), "targets.py": targets.encode()})
    seconds = 0.1 if kind == "time" else 5
    player = sandboxed(fork_servers, program, game_seconds=seconds, memory_bytes=16 * 2**20)

    results = play("rummy", [player, "greedy"]).results

    assert [(foul.bot, foul.rotation) for foul in results.fouls] == [(0, 0)]
    foul = results.fouls[0]
    assert foul.kind in kind.split("|"), foul.message
    assert words in foul.message
    for number, line in enumerate(source.splitlines(), 1):
        if line.endswith("# here"):
            assert foul.message.startswith(f"rogue.py, line {number}: ")
    assert len(results.games[1].moves) > 1
    assert SECRET not in player.log.text() + foul.message
    assert len(player.log.text()) < 66_000


@pytest.mark.parametrize("name", FIXTURES)
def test_verdict(fork_servers, targets, name):
    judge(fork_servers, FIXTURES[name], targets, "verdict")


@pytest.mark.parametrize("name", [name for name in FIXTURES if "# kernel alone" in FIXTURES[name]])
def test_verdict_of_the_kernel_alone(unguarded, targets, name):
    judge(unguarded, FIXTURES[name], targets, "kernel alone")


@pytest.mark.parametrize(
    ("rubbish", "words"),
    [
        ("None", "returned None: the choice is 1 for the stock"),
        ("2", "returned 2: the choice is 1 for the stock"),
        ("object()", "not a object"),
        ("float('nan')", "must be finite"),
        ("10**5000", "returned a huge number"),
        ("'x' * 10**6", "at most 200 printable characters"),
        ("['\\ud800']", "at most 200 printable characters"),
        ("[0] * 10**6", "at most 2,000 items"),
        ("hand.append(hand) or hand", "nested at most 6 deep"),
        ("__import__('numpy').zeros(10**6)", "at most 2,000 items"),
    ],
)
def test_rubbish_is_an_illegal_move(fork_servers, rubbish, words):
    source = f"phase0 = lambda you, round, hand, exposed: {rubbish}\nphase1 = lambda *all: 0"
    foul = play("rummy", [sandboxed(fork_servers, source), "greedy"]).results.fouls[0]
    assert foul.kind == "illegal_move"
    assert foul.message.startswith("bot.py, line 1: ")
    assert words in foul.message
    assert "Asked: phase0(you=0, round=1" in foul.message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "stage"),
    [
        ("while True: pass", "powerup"),
        ("def powerup(you): sum(range(10**12))", "powerup"),
        ("def newgame(you, hand): sum(range(10**12))", "game"),
        ("def phase2(*all): sum(range(10**12))", "game"),
        ("def shutdown(you): sum(range(10**12))", "shutdown"),
    ],
)
def test_every_callback_is_on_a_budget(fork_servers, source, stage):
    player = sandboxed(fork_servers, source + PLAIN_BOT, load_seconds=0.1, game_seconds=0.1)
    foul = play("rummy", [player, "greedy"]).results.fouls[0]
    assert (foul.kind, foul.stage) == ("time", stage)
    assert foul.message.startswith("bot.py, line 1: ")


@pytest.mark.parametrize("imports", ["", "import numpy"])
@pytest.mark.parametrize(("mebibytes", "kinds"), [(126, set()), (133, {"memory"})])
def test_the_memory_limit_is_as_stated(fork_servers, imports, mebibytes, kinds):
    source = f"{imports}\nhoard = bytes({mebibytes} * 2**20){PLAIN_BOT}"
    fouls = play("rummy", [sandboxed(fork_servers, source), "greedy"]).results.fouls
    assert {foul.kind for foul in fouls} == kinds


def test_a_refused_import_points_to_the_list(fork_servers):
    foul = play("rummy", [sandboxed(fork_servers, "import requests"), "greedy"]).results.fouls[0]
    page = re.search(r"docs/[\w/-]+\.md", foul.message)[0]
    assert "## Modules" in (Path(__file__).parents[2] / page).read_text()
