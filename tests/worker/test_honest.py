"""Honest code does the same in the sandbox as it does in-process."""

import bz2
import gzip
import io
import json
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest

from referee.bots.log import Log
from referee.bots.program import Program
from referee.bots.trusted import TrustedPlayer
from referee.games import get_game
from sandbox.offered import OFFERED
from tests.commands import PLAIN_BOT, ROOT, environment
from tests.playing import play, sandboxed

PIECES = tomllib.loads((Path(__file__).parent / "fixtures/honest.toml").read_text("utf-8"))
PLAY_BY_RESULT = """
print(repr(result))
_number = sum(repr(result).encode())
phase0 = lambda you, round, hand, exposed: 1
phase1 = lambda you, round, hand: hand[(_number >> round % 8) % 8]
"""


def saved(save, *arrays, **named):
    save(buffer := io.BytesIO(), *arrays, **named)
    return buffer.getvalue()


OWN_FILES = {
    "helper.py": b"VALUE = 5\nclass Table:\n    size = 6\n",
    "table.csv": b"a,b\r\n1,2\r\n",
    "table.gz": gzip.compress(b"1 2\n"),
    "table.bz2": bz2.compress(b"1 2\n"),
    "table.pickle": b"chelper\nTable\n)R.",
    "settings.ini": b"[bot]\ndepth = 3\n",
    "weights.npy": saved(np.save, np.arange(4.0)),
    "weights.npz": saved(np.savez_compressed, w=np.eye(2)),
    "data/__init__.py": b"",
    "data/tables.py": b"SIZE = 7",
    "data/weights.json": b'{"run": 1.5}',
}


def with_own_files(source):
    return Program({"bot.py": (source + PLAY_BY_RESULT).encode(), **OWN_FILES})


def layout(entry, source, **others):
    """`a__b` stands for the file a/b.py, and `init` for __init__."""
    files = {
        f"{path.replace('__', '/').replace('init', '__init__')}.py": text
        for path, text in others.items()
    }
    files[entry] = source + PLAY_BY_RESULT
    return Program({path: text.encode() for path, text in files.items()})


BOTS = {
    **{name: with_own_files(f"import {name}\n{code}") for name, code in PIECES["modules"].items()},
    **{
        f"numpy {name}": with_own_files(f"import numpy as np\n{code}")
        for name, code in PIECES["numpy"].items()
    },
    **{name: with_own_files(code) for name, code in PIECES["habits"].items()},
    "relative imports": layout(
        "mine/play.py",
        "from .parts.deep import result",
        mine__init="",
        mine__base="N = 3",
        mine__parts__init="",
        mine__parts__deep="from ..base import N as result",
    ),
    "a package's contents": layout(
        "bot.py", "from .base import result", init="", base="result = 1"
    ),
    "a package with any name": layout(
        "my bot/play.py",
        "from .base import result",
        **{"my bot__init": "", "my bot__base": "result=2"},
    ),
    "a folder without __init__": layout("bot.py", "from lib.a import result", lib__a="result = 4"),
    "own modules with standard names": layout(
        "bot.py",
        "import json, queue, random\nresult = json.N, queue.N, random.N",
        json="N = 1",
        queue="N = 2",
        random="N = 3",
    ),
    "own modules with our names": layout(
        "bot.py",
        "import sandbox, socket, worker\nresult = sandbox.N, socket.N, worker.N",
        sandbox="N = 1",
        socket="N = 2",
        worker="N = 3",
    ),
    "data in the folder above": Program(
        {
            "src/bot.py": b"import os\nresult = open('data/w').read(), open('../data/w').read(), "
            b"open('w').read(), os.listdir('data')" + PLAY_BY_RESULT.encode(),
            "data/w": b"1",
            "w": b"above",
            "src/w": b"own",
        }
    ),
    "an entry with a standard name": layout("random.py", "import random\nresult = random.random()"),
}


def outcome(player):
    record = play("rummy", [player, "greedy"])
    return [[foul.message for foul in record.results.fouls], player.log.text(), record.digest()]


def print_trusted_outcomes():
    game = get_game("rummy")
    print(json.dumps({name: outcome(TrustedPlayer(game, BOTS[name], Log(9))) for name in BOTS}))


@pytest.fixture(scope="module")
def trusted():
    """From a process of its own, which has the sandbox's hash seed as the command does."""
    program = "from tests.worker.test_honest import print_trusted_outcomes as run; run()"
    variables = environment(PYTHONHASHSEED="0", COLUMNS="80", OPENBLAS_NUM_THREADS="1")
    return json.loads(
        subprocess.check_output([sys.executable, "-c", program], env=variables, cwd=ROOT)
    )


def test_every_offered_module_is_tried_and_listed():
    assert set(PIECES["modules"]) == OFFERED
    page = ROOT / "docs/reference/what-a-bot-may-use.md"
    assert set(page.read_text("utf-8").split()) >= OFFERED


@pytest.mark.slow
@pytest.mark.parametrize("name", BOTS)
def test_same_match_sandboxed_and_trusted(fork_servers, trusted, name):
    fouls, log, digest = outcome(sandboxed(fork_servers, BOTS[name]))
    assert fouls == []
    assert log
    assert [fouls, log, digest] == trusted[name]


@pytest.mark.parametrize(
    ("source", "logged"),
    [
        ("import warnings\nwarnings.warn('old')", "UserWarning: old\n  warnings.warn('old')"),
        ("import numpy\nnumpy.ones(1) / 0", "bot.py:2: RuntimeWarning: divide by zero"),
        ("import logging\ntry: 1 / 0\nexcept Exception: logging.exception('so')", "try: 1 / 0"),
        ("class A:\n    def __del__(self): 1 / 0\nA()", "ZeroDivisionError"),
        ("assert (1, 2)", "SyntaxWarning"),
        ("import os\nos.write(1, b'=7\\n')", "=7"),
        ("import sys\nsys.setprofile(lambda frame, event, arg: print(event))", "c_return"),
    ],
)
def test_what_python_prints_goes_to_the_log(fork_servers, source, logged):
    fouls, log, _ = outcome(sandboxed(fork_servers, source + PLAIN_BOT, log_bytes=5000))
    assert fouls == []
    assert logged in log


@pytest.mark.parametrize(
    "path", ["data\\\\weights.json", "Data/Weights.JSON", "./data/../table.csv"]
)
def test_a_path_that_works_on_windows_works(fork_servers, path):
    assert (
        outcome(sandboxed(fork_servers, with_own_files(f"result = open('{path}').read()")))[0] == []
    )


def test_two_bots_keep_their_own_modules_of_one_name(fork_servers):
    lazy = "phase0 = lambda *all: 1\ndef phase1(you, round, hand):\n    import pick\n"
    source = (lazy + "    return hand[pick.N]").encode()
    programs = [Program({"bot.py": source, "pick.py": b"N = %d" % n}) for n in (0, 7)]
    expected = play("rummy", [PLAIN_BOT, PLAIN_BOT.replace("hand[0]", "hand[7]")]).digest()
    assert play("rummy", programs).digest() == expected
    assert play("rummy", [sandboxed(fork_servers, bot) for bot in programs]).digest() == expected


def test_entropy_follows_the_seed_and_the_seat(fork_servers):
    source = "import os, random, uuid\nprint(random.Random().random(), uuid.uuid4())" + PLAIN_BOT
    lines = []
    for seed in "112":
        play("rummy", [player := sandboxed(fork_servers, source), "greedy"], seed=seed)
        lines.append(player.log.text().split())
    assert lines[0] == lines[1]
    assert len({*lines[0], *lines[2]}) == 8


def test_a_bot_that_fills_its_memory_and_frees_small_pieces_can_still_be_asked(fork_servers):
    source = """
cache = [None] * 100_000

def powerup(you):
    try:
        for place in range(len(cache)):
            cache[place] = bytes(2000)
    except MemoryError:
        for place in range(0, 200, 2):
            cache[place] = None
        print("full")
"""
    player = sandboxed(fork_servers, source + PLAIN_BOT, memory_bytes=16 * 1024 * 1024)
    assert play("rummy", [player, "greedy"]).results.fouls == []
    assert player.log.text() == "full\n" * 2
