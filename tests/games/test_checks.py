"""The checker, on sound games and on games with planted faults."""

import dataclasses
import re

import pytest

from referee.checks import CheckError, check_game
from referee.errors import IllegalMoveError
from referee.games import get_game
from referee.games.rummy._rules import RummyState
from tests.commands import ROOT, cardhall
from tests.games.plugins import HEARTS, KUHN, PARTNERS, TRICKS, changed, offer, write_game
from tests.playing import play

FACTS = "        for seat, won in enumerate(self.won):"
STOCK = "        self.trick, self.played = [], []"
FAULTS = {
    "cards lost": ["self.played + self.trick", "self.played + self.trick[1:]"],
    "came from nowhere": ["self.hands[self.seat].remove(card)", "pass"],
    "no legal move": ["self.asked = None", "pass"],
    "give another game": ["self.shuffled(DECK)", "__import__('random').sample(DECK, len(DECK))"],
    "change the game only when": [
        "hand = self.hands[self.seat]",
        "hand = self.hands[self.seat]; self.won[0] += 1",
    ],
    r"view.facts\['top'\] was": [
        FACTS,
        f"        yield Fact('top', rank(self.stock[0]), [0, 1])\n{FACTS}",
    ],
    "view.legal was": ["] or hand", "] or hand[rank(self.stock[0]) % 2 :] or hand"],
    "view.facts names": [
        STOCK,
        f"{STOCK}; self.top = self.stock[0]",
        FACTS,
        f"        yield Fact('top', self.top, [0])\n{FACTS}",
    ],
    "'peeks at .*' names": [
        "    def payoffs",
        "    def describe(self, move): return f'peeks at {self.stock[0]}'\n    def payoffs",
    ],
    "own list and not a copy": ['Zone("stock", self.stock', 'Zone("stock", sorted(self.stock)'],
    "a sample does not fit": ['view.facts[f"seat {seat} tricks"]', "0"],
    r"ZeroDivisionError at rules.py, line \d+": ["self.won[self.seat] += 1", "1 / 0"],
    "not a number for each seat": ["return self.won", "return self.won[1:]"],
    "plain data": [FACTS, f"        yield Fact('suits', {{'S'}}, [0])\n{FACTS}"],
    "same name": ['Zone("played"', 'Zone("trick"'],
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_planted_fault_is_found_with_its_seed_and_move(message, monkeypatch, tmp_path):
    game = offer(monkeypatch, tmp_path, changed(TRICKS, *FAULTS[message]))
    with pytest.raises(CheckError, match=message) as found:
        check_game(game, moves=200)
    assert re.search(r"seed check-\d+, \d seats.*, (at the deal|.*move \d+)", str(found.value))


def test_a_game_that_never_ends_is_found(monkeypatch, tmp_path):
    monkeypatch.setattr("referee.rules._state.MOST_MOVES", 50)
    game = offer(monkeypatch, tmp_path, changed(PARTNERS, "if self.seat else None", ""))
    with pytest.raises(CheckError, match="not over after 50 moves"):
        check_game(game)


def test_a_refusal_that_changes_the_game_is_found():
    class Careless(RummyState):
        def apply(self, move):
            try:
                return super().apply(move)
            except IllegalMoveError:
                self.stock.reverse()
                raise

    rummy = get_game("rummy")
    try:
        with pytest.raises(CheckError, match=r"the refused move .* changes the game"):
            check_game(dataclasses.replace(rummy, start=Careless))
    finally:
        rummy.__post_init__()


def test_undeclared_partners_are_found(monkeypatch, tmp_path):
    game = offer(monkeypatch, tmp_path, changed(PARTNERS, "= True", "= False"))
    with pytest.raises(CheckError, match="set partnerships = True"):
        check_game(game, moves=150)


def test_a_golden_record_shows_changed_rules(monkeypatch, tmp_path):
    offer(monkeypatch, tmp_path / "old", KUHN)
    record = play("mine", ["random"] * 2, deals=5)
    game = offer(monkeypatch, tmp_path, changed(KUHN, "stake = ", "stake = 2 * "))
    (tmp_path / "mine/golden").mkdir()
    (tmp_path / "mine/golden/one.json").write_bytes(record.dump())
    with pytest.raises(CheckError, match=r"golden/one\.json no longer replays"):
        check_game(game, moves=20)


@pytest.mark.parametrize("source", [KUHN, TRICKS, PARTNERS, HEARTS], ids=range(4))
def test_a_sound_game_passes(source, monkeypatch, tmp_path):
    assert check_game(offer(monkeypatch, tmp_path, source), moves=150) > 1


@pytest.mark.slow
def test_the_commands_write_a_game_and_check_it(tmp_path):
    cardhall("game", "new", "my-game", cwd=tmp_path)
    assert "house:greedy" in cardhall("game", "check", "my-game", cwd=tmp_path).stdout
    assert "exists" in cardhall("game", "new", "my-game", cwd=tmp_path, expect=2).stderr
    assert "small letter" in cardhall("game", "new", "9", cwd=tmp_path, expect=2).stderr
    unordered = changed(KUHN, "shuffled(DECK)", "shuffled({*DECK, *'abcdefgh'})[:3]")
    run = cardhall("game", "check", write_game(tmp_path, "unordered", unordered), expect=2)
    assert "another process" in run.stderr


def test_the_game_in_the_manual_passes(monkeypatch, tmp_path):
    page = (ROOT / "docs/guides/adding-a-game.md").read_text()
    source = re.search(r"```python\n(.+?)```", page, re.DOTALL)[1]
    assert check_game(offer(monkeypatch, tmp_path, source), moves=100)
