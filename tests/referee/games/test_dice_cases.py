"""Dice rummy's published examples, and a person at its table."""

import json
from pathlib import Path

import pytest

from referee.errors import IllegalMoveError
from referee.games import dice, get_game
from referee.games.dice._melds import why_no_meld
from referee.player import Sitting
from referee.terminal import HumanPlayer
from tests.playing import play, scripted_console
from tests.referee.games.dice_tables import position

GAME = get_game("dice")
CASES = Path(__file__).parents[3].parent / "shared/cases/dice.json"
REASONS = {
    "not_in_hand": "not in the hand",
    "too_short": "too short",
    "mixed_suits": "mixed suits",
    "not_consecutive": "not consecutive",
}


@pytest.fixture(scope="module")
def cases():
    if not CASES.exists():
        pytest.skip("the published cases are absent")
    return json.loads(CASES.read_text())


def type_lines(state, lines):
    """Seat a person until the lines run out. Gives all that was shown, and the refusals."""
    console, shown = scripted_console(lines)
    person = HumanPlayer(GAME, console)
    person.begin_game(Sitting(0, 0, 0, "built"), state)
    while state.asked:
        try:
            state.apply(move := person.move(state))
        except IllegalMoveError as reason:
            person.refuse(state, move, reason)
        except EOFError:
            break
    return shown, [line for line in shown if line.startswith("Not allowed")]


def spaced(cards):
    return " ".join(map(str, cards))


def test_the_deck_functions_reproduce_their_cases(cases):
    for case in cases["make_deck"]:
        assert dice.make_deck(case["ranks"]) == case["expected"]
    for case in cases["deal_new_cards"]:
        dice.deal_new_cards(case["deck"], case["hand"], case["num"])
        assert (case["deck"], case["hand"]) == (case["expected_deck"], case["expected_hand"])


def test_is_valid_reproduces_its_cases_and_a_person_hears_what_is_missing(cases):
    for case in cases["is_valid"]:
        assert dice.is_valid(case["cards"], case["hand"]) is case["expected"]
        _, refusals = type_lines(position("meld", case["hand"]), [spaced(case["cards"])])
        told = f"Not allowed: {case.get('missing')} is not in the hand. Try again."
        assert refusals == ([] if case["expected"] else [told])


@pytest.mark.parametrize("function", ["is_discardable_kind", "is_discardable_seq"])
def test_the_meld_checks_reproduce_their_cases_and_reasons(cases, function):
    for case in cases[function]:
        assert getattr(dice, function)(case["cards"]) is case["expected"]
        if "reason" in case:
            assert REASONS[case["reason"]] in why_no_meld(case["cards"])


def test_a_person_sees_the_hand_by_suit_and_by_rank(cases):
    for case in cases["print_deck_twice"]:
        shown, _ = type_lines(position("meld", case["hand"]), [])
        assert f"By suit: {spaced(case['by_suit'])}" in shown
        assert f"By rank: {spaced(case['by_rank'])}" in shown


@pytest.mark.parametrize(
    ("section", "asked"), [("rolled_one_round", "discard"), ("rolled_nonone_round", "meld")]
)
def test_a_person_plays_the_published_rounds(cases, section, asked):
    for case in cases[section]:
        state, attempts = position(asked, case["hand"]), case["attempts"]
        state.deck = []  # So that the next round leaves the hand as it is.
        lines = [spaced(attempt.get("cards") or [attempt["card"]]) for attempt in attempts]
        _, refusals = type_lines(state, lines + ["no"] * (asked == "meld"))
        reasons = [REASONS[a.get("reason", "not_in_hand")] for a in attempts if not a["accepted"]]
        assert all(reason in line for reason, line in zip(reasons, refusals, strict=True))
        assert sorted(state.hand) == sorted(case.get("expected_hand", case["hand"]))
        assert state.rounds == 2


@pytest.mark.parametrize("ranks", [3, 13])
def test_a_person_plays_a_whole_game_and_hears_the_rounds(ranks):
    record = play("dice", ["greedy"], options={"ranks": ranks})
    game = record.results.games[0]
    lines = [
        ", ".join(map(str, move[::-1])) if isinstance(move, list) else str(move or "")
        for move in game.moves
    ]
    console, shown = scripted_console(["1o1", *lines])
    assert play("dice", [HumanPlayer(GAME, console)], options={"ranks": ranks}) == record
    assert sum(line.startswith("\nRound") for line in shown) == game.rounds
    assert shown[-1].startswith(f"The game is over after {game.rounds} round")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("", "exactly one"),
        ("101 102", "exactly one"),
        ("no", "'NO' is not a card"),
        ("1²3", "not a card"),
    ],
)
def test_a_refused_discard_costs_nothing(line, reason):
    state = position("discard", [101, 102])
    _, (refusal,) = type_lines(state, [line])
    assert reason in refusal
    assert (state.hand, state.rounds) == ([101, 102], 1)
