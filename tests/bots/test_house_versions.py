"""A house bot gets a new version when its code changes, and only then."""

import re
import shutil

import pytest
from sqlalchemy import select, update

from ladder.bots import bots, fingerprints
from ladder.bots.fingerprints import ROOT, fingerprint
from ladder.bots.models import Bot
from ladder.ratings.standings import refit
from referee.bots.program import Program, house_program
from referee.games import get_game
from referee.games._sources import Source
from tests.stored import GREEDY, act, finish, queue

BOT = b"from referee.helper import Hand, choose\ndef act(view: Hand):\n    return choose(view)\n"
HELPER = """
from referee import weights
from .table import TABLE
class Hand: size = 7
def choose(view):
    '''Picks one.'''
    from referee.late import LATE
    return weights.A + TABLE[view] + LATE  # The best.
def unused(): return 1
"""
FILES = {"helper": HELPER, "weights": "A = 1", "late": "LATE = 2"}
FILES["table"] = "TABLE = {}\nfor n in range(3):\n    TABLE[n] = n"


def edited(folder, old="", new=""):
    (folder / "referee").mkdir(parents=True)
    for name, text in FILES.items():
        (folder / "referee" / f"{name}.py").write_text(text.replace(old, new))
    return fingerprint(BOT, folder)


@pytest.mark.parametrize(
    ("old", "new", "matters"),
    [
        ("A = 1", "A = 1.5", True),
        ("LATE = 2", "LATE = 0", True),
        ("range(3)", "range(4)", True),
        ("+ LATE", "- LATE", True),
        ("# The best.", "# Any.", False),
        ("Picks one.", "Chooses.", False),
        ("choose(view)", "choose(\n    view: int,\n) -> int", False),
        ("return 1", "return 2", False),
        ("size = 7", "size = 8", False),
    ],
)
def test_only_code_that_is_used_counts(tmp_path, old, new, matters):
    assert any(old in text for text in FILES.values())
    assert (edited(tmp_path / "a") != edited(tmp_path / "b", old, new)) == matters


def test_the_fingerprint_is_the_same_on_every_python(tmp_path):
    assert edited(tmp_path).startswith("1afa37178d0c5781")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "addition", "changed"),
    [("_weights.py", "WEIGHTS = {}", "expert"), ("_rules.py", "GAME = None", "master")],
)
def test_a_file_of_tarot_counts_for_the_bots_that_use_it(tmp_path, file, addition, changed):
    shutil.copytree(ROOT / "referee", tmp_path / "referee", ignore=shutil.ignore_patterns("*.pyc"))
    with (tmp_path / "referee/games/tarot" / file).open("a") as module:
        print(addition, file=module)
    for name in (changed, "random"):
        (source,) = house_program(get_game("tarot"), name).files.values()
        assert (fingerprint(source, tmp_path) != fingerprint(source)) == (name == changed)


@pytest.mark.slow
@pytest.mark.parametrize("from_release", [False, True])
def test_an_upgrade_keeps_a_rating_unless_the_code_changed(database, monkeypatch, from_release):
    def upgrade(addition):
        def changed(game, name):
            ((file, source),) = house_program(game, name).files.items()
            return Program({file: source + addition * (name == "greedy")})

        monkeypatch.setattr(bots, "house_program", changed)
        if from_release:
            act(database, lambda session: session.execute(update(Bot).values(fingerprint=None)))
        bots.add_house_bots(database)
        standings = refit(database, "rummy")
        with database.read() as session:
            found = session.scalars(select(Bot).filter_by(ladder="rummy", name="house:greedy"))
            return {bot.version: bot.status for bot in found}, standings.ratings[GREEDY].deals

    finish(database, queue(database)[0])
    assert upgrade(b"# A remark.\n") == ({1: "active"}, 10)
    assert upgrade(b"DEPTH = 2\n") == ({1: "retired", 2: "active"}, 10)


def test_a_game_in_another_folder_counts_too(tmp_path, monkeypatch):
    monkeypatch.setattr(
        fingerprints, "source_of", lambda name: Source(name, "folder", str(tmp_path))
    )
    prints = set()
    for weight in (1, 2):
        (tmp_path / "weights.py").write_text(f"A = {weight}")
        root = tmp_path / f"root{weight}"  # Modules are read once for each root.
        prints.add(fingerprint(b"from referee.games.mine.weights import A", root))
    assert len(prints) == 2


def test_a_file_that_names_an_old_one_by_its_hash_keeps_its_version(database):
    def stored_by_an_old_release(session, sha256):
        bot = session.scalars(select(Bot).filter_by(game="tiles", name="house:greedy")).one()
        named = re.search(r"[0-9a-f]{64}", bot.upload.content.decode())[0]
        bot.fingerprint, bot.sha256, bot.upload.content = None, sha256 or named, b"old = 1"

    for sha256, versions in (None, [1]), ("0" * 64, [1, 2]):
        with database.write() as session:
            stored_by_an_old_release(session, sha256)
        bots.add_house_bots(database)
        with database.read() as session:
            found = select(Bot.version).filter_by(game="tiles", name="house:greedy")
            assert sorted(session.scalars(found)) == versions
