"""A person playing tile rummy."""

import random

import pytest

from referee.games import get_game
from referee.games.tiles import best_play
from referee.games.tiles._draft import Draft, Pick
from referee.games.tiles._tiles import tally
from referee.player import Sitting
from referee.terminal import Console, HumanPlayer
from tests.playing import play, scripted_console
from tests.referee.games.tiles_positions import arranged, sets

GAME = get_game("tiles")


def typed(lines, rack, table="", **terms):
    """The move that the lines make, and all that the person was shown."""
    state = arranged([rack, "K1 K1"], table, **terms)
    console, shown = scripted_console(lines)
    person = HumanPlayer(GAME, console)
    person.begin_game(Sitting(0, 0, 0, "7"), state)
    return state.apply(person.move(state)), "\n".join(shown)


@pytest.mark.parametrize(
    ("line", "rack", "table", "result"),
    [
        ("r7, R5  6r", "R5 R6 R7", "", "R5 R6 R7"),
        ("r5-7; 9-11k; b3-b1", "R5 R6 R7 K9 K10 K11 B1 B2 B3", "", "R5 R6 R7/K9 K10 K11/B1 B2 B3"),
        ("r7 r5 j", "R5 R7 J", "", "R5 J R7"),
        ("r6 j r5", "R5 R6 J", "", "R5 R6 J"),
        ("j r5 r6", "R5 R6 J", "", "J R5 R6"),
        ("r12 r13 j", "R12 R13 J", "", "J R12 R13"),
        ("2: r8 r4", "R4 R8", "K2 K3 K4/R5 R6 R7", "K2 K3 K4/R4 R5 R6 R7 R8"),
        ("1 r6", "R6", "R4 R5 R6 R7 R8", "R4 R5 R6/R6 R7 R8"),
        ("k4 b4 r4", "K4 B4", "R1 R2 R3 R4 R5 R6 R7", "R1 R2 R3/K4 B4 R4/R5 R6 R7"),
        ("k4 b4 r4@2", "K4 B4", "R2 R3 R4/R4 R5 R6 R7", "R2 R3 R4/R5 R6 R7/K4 B4 R4"),
        ("1 r6; k2 k3 j", "R6 K2 K3", "R5 J R7", "R5 R6 R7/K2 K3 J"),
        ("k2 k3 j; 1 r6", "R6 K2 K3", "R5 J R7", "R5 R6 R7/K2 K3 J"),
        ("2 r1-3; 2 r7", "R7", "R1 R2 R3/R4 R5 R6", "R1 R2 R3 R4 R5 R6 R7"),
        ("1 r4; 1 k9; undo", "R4 K9", "R1 R2 R3", "R1 R2 R3 R4"),
        ("1 k9; r1; reset; 1 r4", "R4 K9", "R1 R2 R3", "R1 R2 R3 R4"),
    ],
)
def test_laying_extending_and_rearranging(line, rack, table, result):
    move, shown = typed([line, ""], rack, table)
    assert move == sets(result)
    assert "Not allowed" not in shown


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("", "at least one tile from the rack"),
        ("7 r8", "there is no set 7"),
        ("0 r8", "there is no set 0"),
        ("1", "name the tiles to add"),
        ("r8 r9", "there is no R9 to take"),
        ("r14", "'R14' is not a tile"),
        ("r", "'R' is not a tile"),
        ("lay", "'LAY' is not a tile or a command"),
        ("r5", "type R5@1 or R5@2"),
        ("r7@2", "R7 is not in set 2"),
        ("r7@3", "there is no set 3"),
        ("undo", "nothing to take back"),
    ],
)
def test_a_refusal_says_why_and_costs_nothing(line, reason):
    move, shown = typed([line, "1 r8; done"], "R8 K9", "R5 R6 R7/K5 B5 R5")
    assert reason in shown
    assert move == sets("R5 R6 R7 R8/K5 B5 R5")


def test_a_refused_play_can_be_mended():
    lines = ["k9 b9", "", "1 r9", "d", "done", "r1-3", ""]
    move, shown = typed(lines, "K9 B9 R9 R1 R2 R3 O1", opened=False)
    for text in ("(not a set yet)", "K9 B9 is not a set", "type done to play", "makes only 27"):
        assert text in shown
    assert move == sets("K9 B9 R9/R1 R2 R3")


def test_the_table_the_rack_and_a_hint_are_shown():
    move, shown = typed(["hint", "1 r4", "DRAW"], "R4 J K9 B2", "R1 R2 R3")
    assert move is None
    for text in ("1: R1 R2 R3\n", "K9 B2 R4 J", "B2 R4 K9 J", "Seat 1 holds 2", "can place R4 J"):
        assert text in shown


def test_no_step_loses_a_tile():
    chance = random.Random(5)
    table, rack = sets("R3 R4 J R6 R7 R8/K5 B5 R5/R4 R5 R6"), sets("J R7 R9 O5 K5")[0]
    draft = Draft(tuple(rack), tuple(map(tuple, table)))
    for _ in range(300):
        places = enumerate([draft.rack, *draft.rows])
        pick = chance.choice([Pick(tile, n or None) for n, row in places for tile in row])
        draft = draft.moved([pick], chance.choice([None, 1, 1, 2, 2, 3]))
        assert tally([draft.rack, *draft.rows]) == tally([rack, *table])


class Typist(HumanPlayer):
    """Types each of `best_play`'s tables as a person could, a set to a line."""

    def __init__(self):
        self.shown, self.lines = [], []
        super().__init__(GAME, Console(self.shown.append, lambda prompt: self.lines.pop(0)))

    def move(self, state):
        view = state.view(state.seat)
        table = best_play(view.table, view.hand, view.opened)
        if table is None:
            self.lines = ["d"]
            return super().move(state)
        self.lines = [*self._steps(view, table), ""]
        return super().move(state)

    def _steps(self, view, table):
        draft = Draft(view.hand, view.table)
        done = set() if view.opened else set(range(1, len(view.table) + 1))
        for tiles in table[len(done) :]:
            picks, rows = [], [list(row) for row in draft.rows]
            for tile in tiles:
                holders = [n for n, row in enumerate(rows, 1) if tile in row and n not in done]
                picks.append(Pick(tile, holders[0] if holders else None))
                if holders:
                    rows[holders[0] - 1].remove(tile)
            done.add(len(rows) + 1)
            draft = draft.moved(picks, None)
            yield " ".join(f"{tile}@{n}" if n else tile for tile, n in picks).lower()


@pytest.mark.parametrize(
    ("others", "play_on"), [pytest.param(1, False, marks=pytest.mark.slow), (2, True)]
)
def test_a_person_plays_whole_games(others, play_on):
    person = Typist()
    record = play("tiles", [person, *["greedy"] * others], options={"play_on": play_on})
    shown = "\n".join(person.shown)
    assert record.results.fouls == []
    assert "Not allowed" not in shown
    assert shown.count("The game is over") == others + 1
    for text in ("You draw", "draws a tile", "places", "Your rack is empty"):
        assert text in shown
