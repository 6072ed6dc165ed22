"""A person at the joker rummy table."""

import pytest

from referee.games.joker._rules import GAME
from referee.games.joker._terminal import DIALOGUE
from referee.records.replay import positions
from referee.terminal import HumanPlayer
from tests.playing import play, scripted_console
from tests.referee.games.joker_tables import add, meld, position, swap
from tests.referee.sizes import slow_unless


def typed_turn(state, *lines):
    """The move, which the referee accepts, and the refusals on the way."""
    console, shown = scripted_console(lines)
    move = DIALOGUE(console).read_move("turn", state.view(1))
    assert state.apply(move) == move
    return move, [line for line in shown if line.startswith("Not allowed")]


def lines_for(asked, move):
    if asked != "turn":
        return [", ".join(move) if asked == "start" else move[0]]
    steps, discard = move
    parts = [["meld", *reversed(step[1])] if step[0] == "meld" else step for step in steps]
    return [" ".join(map(str, part)).lower() for part in [*parts, ["d", discard]]]


@pytest.mark.parametrize("seats", [2, slow_unless(False, 4)])
def test_a_person_plays_whole_games_and_mistakes_cost_nothing(seats):
    others = ["greedy"] * (seats - 1)
    record, lines, mistakes = play("joker", ["expert", *others]), [], 0
    for game in record.results.games:
        for state, move in positions(record.match, game):
            if state.asked and record.match.seating(game.rotation)[state.seat] == 0:
                lines += ["h7", *lines_for(state.asked, move)]
                mistakes += 1
    console, shown = scripted_console(lines)
    assert play("joker", [HumanPlayer(GAME, console), *others]).results == record.results
    assert sum(line.startswith("Not allowed") for line in shown) == mistakes
    assert sum(line.startswith("The game is over") for line in shown) == seats
    assert any(line.startswith("Meld 0: ") for line in shown)


def test_cards_come_in_any_order_and_a_joker_with_one_reading_needs_no_name():
    state = position("S10 S12 J C8 C9 C4 C6 D2 D3", ["C5 J=C6 C7"], opened=False)
    move, refusals = typed_turn(state, "M qs,j, 10S", "a 0 9c 4c c8", "swap 0 6♣", "discard j")
    additions = [add(0, "C4"), add(0, "C8"), add(0, "C9")]
    assert (move, refusals) == ([[meld("S10 J=S11 S12"), *additions, swap(0, "C6")], "J"], [])


def test_a_joker_with_two_readings_is_asked_about():
    state = position("H8 H9 J J J C9 D2 D3", ["C5 C6 C7"])
    lines = ["m 8h 9h j", "m 8h 9h j=th", "a 0 j", "a 0 9c j", "m 2d j 9s", "d 2d"]
    move, refusals = typed_turn(state, *lines)
    assert move == [[meld("H8 H9 J=H10"), add(0, "J=C8"), add(0, "C9")], "D2"]
    assert "J=H7 H8 H9 or H8 H9 J=H10" in refusals[0]
    assert "J=C4 or J=C8" in refusals[1]
    assert "S9 is not in the hand" in refusals[2]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("", "type meld, add, swap or discard"),
        ("add 4c", "a meld's number"),
        ("add 7 4c", "no meld 7"),
        (f"add {'9' * 5000} 4c", "a meld's number"),
        ("add 0 4c 2d", "D2 does not fit meld 0"),
        ("meld 4c 2d j", "whatever a joker stands for"),
        ("swap 0 4c", "no joker stands for C4"),
        ("d 4c 2d", "one card"),
        ("d 1s", "S1 is not in the hand"),
    ],
    ids=lambda text: text[:20],
)
def test_a_refused_line_leaves_the_earlier_steps_standing(line, reason):
    state = position("S1 S2 S3 C4 D2 J", ["C5 C6 C7"])
    move, refusals = typed_turn(state, "m as 2s 3s", line, "help", "d 2d")
    assert move == [[meld("S1 S2 S3")], "D2"]
    assert [reason in refusal for refusal in refusals] == [True]


def test_undo_takes_back_a_line():
    state = position("C3 C4 C8 D2", ["C5 C6 C7"])
    move, refusals = typed_turn(state, "u", "a 0 8c", "a 0 3c 4c", "undo", "d 4c")
    assert move == [[add(0, "C8")], "C4"]
    assert refusals == ["Not allowed: there is no step to take back. Try again."]
