"""Games in folders of their own, for tests."""

import shutil

from referee.games import get_game
from tests.commands import ROOT

KUHN = (ROOT / "examples/kuhn/rules.py").read_text()
TRICKS = (ROOT / "referee/defaults/new_game/rules.py.txt").read_text()
HEARTS = ROOT / "examples/hearts/cardhall_hearts"

# Opposite seats score together, and a higher bid is simply better.
PARTNERS = """
from referee.rules import Rules

class Partners(Rules):
    seats = 4
    partnerships = True

    def setup(self):
        self.bids = []

    def legal(self):
        return range(10)

    def play(self, move):
        self.bids.append(move)
        self.seat = len(self.bids) % 4
        self.asked = "play" if self.seat else None

    def payoffs(self):
        return [self.bids[seat] + self.bids[seat - 2] for seat in range(4)]

    def zones(self):
        return []
"""


def changed(source, *pairs):
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return source


def write_game(parent, name, source):
    """`source` is the text of rules.py, or a folder to copy."""
    folder = parent / name
    if isinstance(source, str):
        folder.mkdir(parents=True)
        (folder / "rules.py").write_text(source)
    else:
        shutil.copytree(source, folder)
    return folder


def offer(monkeypatch, parent, source, name="mine"):
    monkeypatch.setenv("CARDHALL_GAMES", str(write_game(parent, name, source)))
    return get_game(name)
