"""However a bot was saved or zipped it plays the same match, and a broken one is told why."""

import codecs
import random
from itertools import product

import pytest

from referee.bots.limits import Limits
from referee.bots.source import decode_source
from referee.errors import FoulError
from tests.archives import notebook, tarred, zipped
from tests.commands import PLAIN_BOT
from tests.playing import play, sandboxed
from worker.runtimes.registry import unpack

# Its moves depend on every character of its strings, line ends included.
CLEAN = '''\
# Stratégie
DÉPART = sum(map(ord, """café – €
naïve"""))

def phase0(you, round, hand, exposed):
    return 1

def phase1(you, round, hand):
    return hand[DÉPART * \\
        round % 251 % 8]
'''
BOT = CLEAN.encode()
MAIN = "if __name__ == '__main__':\n    import subprocess\n    input()\n"
FIRST, _, SECOND = CLEAN.partition("def phase1")
ENCODINGS = ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
NAMES = ["my bot (2).py", "BOT.PY", "bot.py.txt", "bot", "1.pyw", "règle.py", "a.b.py", ".py"]
NAMES += ["__init__.py", "__main__.py", "os.py", "referee.py", "worker.py", "test_bot.py"]

FILES = {
    **{encoding: CLEAN.encode(encoding) for encoding in ENCODINGS},
    "big-endian mark": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "two marks": 2 * codecs.BOM_UTF8 + BOT,
    "coding line": f"#!/usr/bin/python\n# -*- coding: mac-roman -*-\n{CLEAN}".encode("mac-roman"),
    "stale coding line": f"# coding: latin-1\n{CLEAN}".encode(),
    "false coding line": f"# coding: utf-8\n{CLEAN}".encode("cp1252"),
    "unknown coding line": f"# coding: ansi\n{CLEAN}".encode("cp1252"),
    "coding line in UTF-16": f"# coding: utf-8\n{CLEAN}".replace("\n", "\r\n").encode("utf-16"),
    **{repr(end): BOT.replace(b"\n", end) for end in (b"\r\n", b"\r", b"\r\r\n")},
    "no last line end": BOT.rstrip(),
    "DOS end mark": BOT + b"\x1a",
    "tabs": BOT.replace(b"    ", b"\t"),
    "main block": (CLEAN + MAIN).encode(),
}
ZIPS = {
    "flat": {"mine.py": BOT},
    "deep": {"a/": b"", "a/My Bot v1.2/src/mine.py": BOT, "a/README.md": b"# Mine"},
    "Windows": {"mine\\play.py": FILES["utf-16"], "mine\\util.py": b"", "mine\\Thumbs.db": b"\0"},
    "macOS": {"mine/play.py": BOT, "__MACOSX/mine/._play.py": b"\0\5", "mine/.DS_Store": b"\0"},
    "bot.py wins": {"bot.py": BOT, "old.py": b"phase0 = phase1 = None", "old/bot.py": b"phase0 ("},
    "with its tests": {"mine.py": BOT, "test_mine.py": b"from mine import phase0, phase1"},
    "with a broken scrap": {"mine.py": BOT, "scrap.py": b"import (", "junk.py": b"import\0"},
    "passed on by name": {"bot.py": b"from core import phase0, phase1", "core.py": BOT},
    "passed on by a package": {"p/__init__.py": b"from .core import *", "p/core.py": BOT},
    "with a script": {"mine.py": BOT, "run.py": b"from mine import *\ninput()"},
    "with a training script": {"agent.py": BOT, "train.py": b"from agent import phase0, phase1"},
    "with notes": {"mine.py": BOT, "notes.ipynb": notebook("phase0 = phase1 = None")},
    "a notebook with a helper": {
        "mine.ipynb": notebook("from draw import *", f"def phase1{SECOND}"),
        "draw.py": FIRST.encode(),
    },
    "with a helper package": {"mine.py": BOT, "u/__init__.py": b"from .a import *", "u/a.py": b""},
    "beside another bot.py": {"mine.py": BOT, "bot.py": b"from math import *"},
    "split in two": {
        "main.py": b"from draw import *\nfrom drop import *",
        "draw.py": FIRST.encode(),
        "drop.py": f"from draw import DÉPART\ndef phase1{SECOND}".encode(),
    },
}
NOTEBOOK = notebook(
    "# My bot",
    "%load_ext autoreload\n!pip install \\\n  numpy\nfiles = !ls\nlen?\nif 1:\n    %time 1",
    "%%bash\nfor f in *; do echo; done",
    f"%%time\n{FIRST}assert (7\n% 4) == len('''\n!a''')",
    f"def phase1{SECOND}",
)
UPLOADS = {
    "notebook": ("mine.ipynb", NOTEBOOK),
    "notebook named as a module": ("mine.py", NOTEBOOK),
    "tar.gz": ("mine.tar.gz", tarred({"./mine/play.py": BOT, "./mine/._play.py": b"\0\5"})),
    **{way: ("bot.py", data) for way, data in FILES.items()},
    **{name: (name, BOT) for name in NAMES},
    **{way: ("mine.zip", zipped(files)) for way, files in ZIPS.items()},
}


@pytest.fixture(scope="module")
def clean_digest():
    return play("rummy", [CLEAN, "greedy"]).digest()


@pytest.mark.parametrize("way", UPLOADS)
def test_same_match_as_the_clean_file(fork_servers, clean_digest, way):
    program = unpack(*UPLOADS[way], Limits())
    for player in (program, sandboxed(fork_servers, program)):
        record = play("rummy", [player, "greedy"])
        assert [foul.message for foul in record.results.fouls] == []
        assert record.digest() == clean_digest


@pytest.mark.parametrize("way", FILES)
def test_a_data_file_keeps_its_bytes(way):
    upload = zipped({"bot.py": FILES[way], "data.txt": FILES[way]})
    assert unpack("bot.zip", upload, Limits()).files["data.txt"] == FILES[way]


@pytest.mark.parametrize("encoding", ["utf-8", *ENCODINGS, "koi8-r", "cp1251", "gbk", "iso-8859-2"])
def test_a_source_rich_in_symbols_keeps_its_text(encoding):
    chance = random.Random(encoding)
    alphabets = [
        "♣♦♥♠",
        "éèÉœ€",
        "─│┌┐█░",
        "🃏🂡🎉",
        "абвгЖ",
        "牌策略",
        "αβΣ→≤",
        "“”…½°\xa0",
        "żółć",
    ]
    line = "" if encoding.startswith("utf") or encoding == "cp1252" else f"# coding: {encoding}\n"
    for alphabet, size in product(alphabets, (1, 5, 200)):
        text = f"{line}S = '{''.join(chance.choices(alphabet, k=size))}'\n{PLAIN_BOT}"
        data = text.encode(encoding, errors="ignore")
        assert decode_source(data) == data.decode(encoding)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.py": BOT, "b/c.py": BOT}, "a.py and b/c.py each define phase0 and phase1"),
        ({"a.py": BOT, "b/__init__.py": BOT}, "a.py and b/__init__.py each define"),
        ({"a.py": b"", "b.py": b""}, "no file defines phase0 and phase1; looked in a.py, b.py"),
        ({"a.py": b"\r\rprint 'hi'"}, "a.py, line 3: SyntaxError.*looks like Python 2"),
        ({"a.py": b"try: 1\nexcept E, e: 2"}, "a.py, line 2: SyntaxError.*looks like Python 2"),
        ({"a.py": b"\ndef phase0(:", "b.py": b""}, "a.py, line 2: SyntaxError"),
        ({"bot.py": b"def phase0(:", "old.py": BOT}, "bot.py, line 1: SyntaxError"),
        ({"a.py": BOT + b"import b", "b.py": b"\nx = ("}, "b.py, line 2: SyntaxError"),
        ({"a.py": FIRST.encode()}, r"the callback phase1\(you, round, hand\) is missing"),
        ({"a.py": BOT.replace(b", exposed", b"")}, "a.py, line 5: wrong signature"),
        ({"a.py": BOT.replace(b"def", b"async def")}, "must not be async"),
        ({"a.py": b"x = " + b"(" * 10**5}, "too many nested parentheses"),
        ({"a.py": b"x = " + b"1+" * 10**5 + b"1"}, "RecursionError|memory limit"),
        ({"a.py": b"x = [" + b"a," * 10**6 + b"]"}, "memory limit of 16 MiB"),
    ],
)
def test_a_bot_that_cannot_load_is_told_why(fork_servers, files, cause):
    program = unpack("mine.zip", zipped(files), Limits())
    with pytest.raises(FoulError, match=cause):
        sandboxed(fork_servers, program, memory_bytes=16 * 2**20).check_loads()


@pytest.mark.parametrize(
    ("line", "cause"),
    [("1 / 0", "ZeroDivision"), ("x = (", "SyntaxError"), ("while 1: 0", "used more")],
)
def test_an_error_in_a_notebook_names_the_cell(fork_servers, line, cause):
    program = unpack("mine.ipynb", notebook("# Notes", CLEAN, f"!ls\n{line}"), Limits())
    with pytest.raises(FoulError, match=f"^mine.ipynb, cell 3, line 2: {cause}"):
        sandboxed(fork_servers, program, load_seconds=0.2).check_loads()
