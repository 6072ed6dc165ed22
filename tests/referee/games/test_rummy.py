"""The rules of seven-card rummy, and its dialogue with a person."""

import random
from collections import Counter
from itertools import combinations

import pytest

from referee.bots.log import Log
from referee.bots.trusted import TrustedPlayer
from referee.errors import IllegalMoveError, InputError
from referee.games import get_game
from referee.games.rummy import MELDS, card, card_name, face, is_winning, suit
from referee.games.rummy._melds import WINNING_MASKS
from referee.games.rummy._rules import RummyState
from referee.games.rummy._view import EXPOSED, STOCK
from referee.player import Sitting
from referee.records.replay import positions
from referee.terminal import HumanPlayer
from tests.playing import play, program_of, scripted_console
from tests.referee.games.rummy_tables import BY_NAME, cards, table
from tests.referee.sizes import slow_unless

GAME = get_game("rummy")
COMPLETE = "2♦ 3♦ 4♦ 5♦ 9♥ 9♣ 9♠"
JUNK = "A♥ 4♥ 7♥ 2♣ 6♣ J♣ Q♠"
every_table = pytest.mark.parametrize("seats", range(2, 8))


def pass_turn(state):
    """Draw from the stock and return that card."""
    state.apply(STOCK)
    return state.apply(state.hands[state.seat][-1])


def is_meld(group):
    faces, suits = [c % 13 + 1 for c in group], {c // 13 for c in group}
    if len(set(faces)) == 1:
        return True
    ace_high = [14 if f == 1 else f for f in faces]
    return len(suits) == 1 and any(max(f) - min(f) == len(f) - 1 for f in (faces, ace_high))


def test_cards_are_numbered_by_suit_then_face():
    assert [card(face(c), suit(c)) for c in range(52)] == list(range(52))
    assert [card_name(c) for c in (0, 12, 13, 35, 51)] == ["A♦", "K♦", "A♥", "10♣", "K♠"]


@pytest.mark.parametrize(("face_", "suit_"), [(0, 0), (14, 0), (1, -1), (1, 4)])
def test_a_card_outside_the_deck_is_refused(face_, suit_):
    with pytest.raises(ValueError, match="no card has"):
        card(face_, suit_)


@pytest.mark.slow
def test_4604_hands_win_in_4728_ways():
    threes, fours = ([set(g) for g in combinations(range(52), n) if is_meld(g)] for n in (3, 4))
    splits = Counter(frozenset(a | b) for a in threes for b in fours if not a & b)
    assert (len(splits), splits.total()) == (4604, 4728)
    assert all(map(is_winning, splits))
    assert len(WINNING_MASKS) == 4604
    assert sorted(map(sorted, MELDS)) == sorted(map(sorted, threes + fours))


@pytest.mark.parametrize(
    ("hand", "wins"),
    [
        ("A♦ 2♦ 3♦ 7♦ 7♥ 7♣ 7♠", True),
        ("Q♦ K♦ A♦ 7♦ 7♥ 7♣ 7♠", True),
        ("J♦ Q♦ K♦ A♦ 7♥ 7♣ 7♠", True),
        ("K♦ A♦ 2♦ 7♦ 7♥ 7♣ 7♠", False),
        ("Q♦ K♦ A♦ 2♦ 7♥ 7♣ 7♠", False),
        ("Q♦ K♦ A♦ 2♦ 3♦ 4♦ 9♠", False),
        ("Q♦ K♦ A♥ 7♦ 7♥ 7♣ 7♠", False),
        ("2♦ 3♦ 4♦ 5♦ 6♦ 7♦ 8♦", True),
        ("2♦ 3♦ 4♦ 5♦ 6♦ 7♥ 7♣", False),
        ("2♦ 3♦ 4♦ 7♥ 7♣ 7♠", False),
        (f"{COMPLETE} 9♦", False),
        (f"{COMPLETE} 9♠", False),
    ],
)
def test_which_hands_win(hand, wins):
    assert is_winning(cards(hand)) == wins


@every_table
def test_the_deal(seats):
    state = RummyState("deal", seats, {})
    assert [len(hand) for hand in state.hands] == [7] * seats
    assert (len(state.pile), len(state.stock)) == (1, 51 - 7 * seats)
    assert (state.seat, state.asked, state.rounds) == (0, "phase0", 1)


@pytest.mark.parametrize("seats", [1, 8])
def test_other_numbers_of_seats_are_refused(seats):
    with pytest.raises(InputError, match="2 to 7"):
        play("rummy", ["random"] * seats)


@pytest.mark.parametrize(("choice", "new"), [(0, "K♠"), (False, "K♠"), (1, "8♠"), (True, "8♠")])
def test_the_new_card_comes_last_and_may_go_straight_back(choice, new):
    state = table(JUNK, COMPLETE, stock="8♠")
    assert state.arguments() == (0, 1, cards(JUNK), BY_NAME["K♠"])
    assert type(state.apply(choice)) is int
    assert state.arguments() == (0, 1, cards(f"{JUNK} {new}"))
    state.apply(BY_NAME[new])
    assert state.arguments() == (1, 1, cards(COMPLETE), BY_NAME[new])


@pytest.mark.parametrize("choice", [2, -1, None, 1.0, "1", [1], {}])
def test_any_other_choice_is_illegal(choice):
    with pytest.raises(IllegalMoveError, match="1 for the stock or 0"):
        table(JUNK, COMPLETE).apply(choice)


@pytest.mark.parametrize(
    ("move", "reason"),
    [(34, "9♣ is not in the hand A♥"), *((m, "not a card") for m in (52, -1, True, 13.0, [13]))],
)
def test_only_a_card_that_is_held_may_be_returned(move, reason):
    state = table(JUNK, COMPLETE, exposed="A♦")
    state.apply(EXPOSED)
    with pytest.raises(IllegalMoveError, match=reason):
        state.apply(move)


def test_a_hand_dealt_complete_still_has_to_move():
    state = table(JUNK, COMPLETE)
    pass_turn(state)
    state.apply(STOCK)
    assert state.asked == "phase1"
    state.apply(state.hands[1][-1])
    assert (state.asked, state.payoffs()) == (None, [-1, 1])


def test_a_complete_hand_that_is_broken_up_does_not_win():
    state = table(COMPLETE, JUNK)
    state.apply(EXPOSED)
    state.apply(BY_NAME["9♣"])
    assert (state.seat, state.asked) == (1, "phase0")


@every_table
def test_the_pile_is_turned_over_before_the_card_is_returned(seats):
    state = RummyState("turn", seats, {})
    pile = [state.pile[0], *(pass_turn(state) for _ in range(len(state.stock) - 1))]
    state.apply(STOCK)
    assert (state.pile, len(state.stock)) == ([], len(pile))
    returned = state.apply(state.hands[state.seat][-1])
    assert state.pile == [returned]
    assert [pass_turn(state) for _ in pile] == pile


@every_table
def test_the_game_is_drawn_after_round_150(seats):
    state, turns = RummyState("draw", seats, {}), []
    while state.asked:
        turns.append((state.rounds, state.seat))
        pass_turn(state)
    assert turns == [(round, seat) for round in range(1, 151) for seat in range(seats)]
    assert (state.rounds, state.payoffs()) == (150, [0] * seats)


@every_table
def test_each_loser_pays_the_winner_even_on_the_very_last_move(seats):
    state = RummyState("draw", seats, {})
    for _ in range(150 * seats - 1):
        pass_turn(state)
    state.hands[-1] = cards(COMPLETE)
    pass_turn(state)
    assert state.payoffs() == [-1] * (seats - 1) + [seats - 1]


OBSERVER = """
from referee.games.rummy._house.greedy import phase0, phase1
def powerup(you): print("powerup", you)
def newgame(you, hand): print("newgame", you, hand)
def phase2(*arguments): print("phase2", *arguments)
def shutdown(you): print("shutdown", you)
"""


class Listener(Log):
    def __init__(self):
        super().__init__(level=9)
        self.heard = []

    def add(self, sitting, level, text):
        if sitting.rotation == 0:
            self.heard.append(text)


@pytest.mark.parametrize("seats", [2, 3, slow_unless(False, 7)])
def test_everyone_hears_of_every_move_with_their_own_hand_after_it(seats):
    logs = [Listener() for _ in range(seats)]
    record = play("rummy", [TrustedPlayer(GAME, program_of(GAME, OBSERVER), log) for log in logs])
    state, moves = RummyState("7", seats, {}), record.results.games[0].moves
    expected = [[f"powerup {s}", f"newgame {s} {hand}"] for s, hand in enumerate(state.hands)]
    for choice, returned in zip(moves[::2], moves[1::2], strict=True):
        round, who, exposed = state.rounds, state.seat, state.pile[-1]
        state.apply(choice)
        state.apply(returned)
        for seat, hand in enumerate(state.hands):
            expected[seat].append(
                f"phase2 {seat} {round} {hand} {who} {exposed} {choice} {returned}"
            )
    assert state.winner is not None
    for seat, log in enumerate(logs):
        assert log.heard == [*expected[seat], f"shutdown {seat}"]


VANDAL = """
from referee.games.rummy._house import greedy
def spoil(hand, move=None):
    assert 99 not in hand
    hand[:] = [99]
    return move
def newgame(you, hand): spoil(hand)
def phase0(you, round, hand, exposed): return spoil(hand, greedy.phase0(you, round, hand, exposed))
def phase1(you, round, hand): return spoil(hand, greedy.phase1(you, round, hand))
def phase2(you, round, hand, who, exposed, choice, returned): spoil(hand)
"""


def test_a_bot_that_changes_its_hand_changes_nothing_else():
    honest = play("rummy", ["greedy"] * 3, deals=3)
    assert play("rummy", [VANDAL, "greedy", VANDAL], deals=3).results == honest.results


def test_a_person_plays_whole_games_with_cards_typed_in_any_form():
    record, chance, lines = play("rummy", ["greedy"] * 2), random.Random(1), []
    for game in record.results.games:
        for state, move in positions(record.match, game):
            if state.asked == "phase0" and state.seat == game.rotation:
                lines.append(chance.choice(["s", " Stock", "1"] if move else ["e", "EXPOSED", "0"]))
            elif state.asked and state.seat == game.rotation:
                name, letter = card_name(move), "dhcs"[suit(move)]
                forms = [name, name[:-1] + letter, f"{letter.upper()}, {face(move)}"]
                lines.append(chance.choice(forms))
    console, shown = scripted_console(lines)
    assert play("rummy", [HumanPlayer(GAME, console), "greedy"]).results == record.results
    assert not any("Not allowed" in line for line in shown)
    assert sum("The game is over" in line for line in shown) == 2


def test_a_person_sees_the_table_and_is_told_why_a_move_is_refused():
    state = table(COMPLETE, JUNK, stock="8♠")
    state.apply(STOCK)
    state.apply(BY_NAME["9♣"])
    console, shown = scripted_console(["x", "9c", "1x", "2d", "q s"])
    person = HumanPlayer(GAME, console)
    person.begin_game(Sitting(0, 0, 1, "built"), state)
    state.apply(person.move(state))
    with pytest.raises(IllegalMoveError) as refusal:
        state.apply(person.move(state))
    person.refuse(state, None, refusal.value)
    assert person.move(state) == BY_NAME["Q♠"]
    assert [line for line in shown[1:] if not line.endswith("? ")] == [
        "Seat 0 draws from the stock and returns 9♣.",
        "\nRound 1. The stock has 36 cards.",
        f"By suit: {JUNK}",
        "By face: A♥ 2♣ 4♥ 6♣ 7♥ J♣ Q♠",
        "Not allowed: type e for the exposed card or s for the stock. Try again.",
        "You take 9♣.",
        "By suit: A♥ 4♥ 7♥ 2♣ 6♣ 9♣ J♣ Q♠",
        "By face: A♥ 2♣ 4♥ 6♣ 7♥ 9♣ J♣ Q♠",
        "Not allowed: '1X' is not a card; type a face and a suit. Try again.",
        f"Not allowed: 2♦ is not in the hand {JUNK} 9♣. Try again.",
    ]
