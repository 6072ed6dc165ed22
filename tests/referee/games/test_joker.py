"""The rules of joker rummy, one by one."""

import copy
from collections import Counter

import pytest

from referee.chance import shuffled
from referee.errors import IllegalMoveError
from referee.games.joker import Event
from referee.games.joker._rules import GAME
from tests.referee.games.joker_tables import add, meld, position, swap


def refused(state, move, reason):
    before = copy.deepcopy(vars(state))
    with pytest.raises(IllegalMoveError, match=reason):
        state.apply(move)
    assert vars(state) == before


def started(seats=2, seed="7"):
    state = GAME.start(seed, seats, {})
    state.apply(state.hands[0][:2])
    return state


def pass_turn(state):
    state.apply("stock")
    state.apply([[], state.hands[state.seat][-1]])


@pytest.mark.parametrize(("seats", "packs"), [(2, 1), (3, 2), (4, 2), (5, 2), (6, 2)])
def test_the_deal(seats, packs):
    state = GAME.start("7", seats, {})
    cards = Counter(card for zone in state.zones() for card in zone.cards)
    naturals = {f"{suit}{rank}": packs for suit in "SHDC" for rank in range(1, 14)}
    assert cards == {**naturals, "J": 2 * packs}
    view = state.view(1)
    assert view.hand_sizes == (13, *[11] * (seats - 1))
    assert (view.hand, view.packs, view.pile) == (tuple(state.hands[1]), packs, ())


def test_seat_0_discards_two_cards_and_seat_1_has_the_first_turn():
    state = GAME.start("7", 3, {})
    first, second = state.hands[0][5], state.hands[0][2]
    assert (state.seat, state.asked) == (0, "start")
    for move in ([first], state.hands[0][:3], first, None):
        refused(state, move, "two discards")
    state.apply([first, second])
    assert state.view(2).pile == (first, second)
    assert state.view(2).hand_sizes == (11, 11, 11)
    assert (state.seat, state.asked) == (1, "draw")


def test_the_first_discards_come_from_the_hand():
    state = GAME.start("7", 2, {})
    state.hands[0][:] = ["S1", "S2", "J"]
    refused(state, ["S1", "S3"], "S3 is not in the hand: S1 S2 J")
    refused(state, ["S1", "S1"], "S1 is not in the hand that many times")


def test_a_draw_is_the_top_discard_or_the_top_of_the_stock():
    state = started()
    for move in ("deck", 0, None, ["stock"]):
        refused(state, move, "'stock' or 'pile'")
    top = state.pile[-1]
    state.apply("pile")
    assert state.view(1).hand[-1] == top
    assert state.view(0).history[-1] == Event(1, "pile", (top,))
    state.apply([[], top])
    hidden = state.stock[-1]
    state.apply("stock")
    assert state.view(0).hand[-1] == hidden
    assert state.view(1).history[-1] == Event(0, "stock", ())


@pytest.mark.parametrize(
    ("given", "laid"),
    [
        ("S3 S1 S2", "S1 S2 S3"),
        ("H13 H12 H11 H10", "H10 H11 H12 H13"),
        ("C5 S5 H5", "S5 H5 C5"),
        ("J=5 C5 S5 H5", "S5 H5 C5 J=5"),
        ("S2 J=S1 J=S3", "J=S1 S2 J=S3"),
        ("S2 J=2 J=2", "S2 J=2 J=2"),
    ],
)
def test_melds_are_taken_in_any_order_and_kept_in_one(given, laid):
    state = position("S1 S2 S3 H10 H11 H12 H13 C5 S5 H5 J J D9")
    assert state.apply([[meld(given)], "D9"]) == [[meld(laid)], "D9"]
    assert state.view(0).table == (tuple(laid.split()),)


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ("S1 S2", "at least three"),
        ("", "at least three"),
        ("S12 S13 S1", "ace is low only"),
        ("S13 S1 S2", "ace is low only"),
        ("S1 S2 S5", "consecutive"),
        ("S1 S2 J=S2", "consecutive"),
        ("S1 S2 H3", "one suit"),
        ("S1 S2 J=3", "like J=H7"),
        ("S1 S2 J", "say what each joker stands for"),
        ("S5 H5 J=D5", "write J=5"),
        ("S5 H5 D5 C5 J=5", "at most 4"),
        ("J=5 J=5 J=5", "at least one natural"),
        ("J=S3 J=S4 J=S5", "at least one natural"),
        ("S1 S2 S3", "S3 is not in the hand"),
        ("S5 S5 H5", "that many times"),
        ("S12 S13 J=S14", "'J=S14' is not a card"),
    ],
)
def test_what_is_not_a_meld(given, reason):
    refused(position("S1 S2 S12 S13 H3 S5 H5 D5 C5 J J J D9"), [[meld(given)], "D9"], reason)


def test_two_packs_allow_a_set_of_eight_with_repeated_suits():
    state = position("S5 S5 H5 H5 D5 D5 C5 C5 J D9 D10", seats=3)
    eight = meld("S5 S5 H5 H5 D5 D5 C5 C5")
    refused(state, [[eight, add(0, "J=5")], "D9"], "at most 8")
    state.apply([[eight], "D9"])
    assert state.hands[1] == ["J", "D10"]


def test_a_first_meld_is_worth_30_by_itself():
    def fresh():
        return position("H9 H10 H11 S10 D10 S1 S2 S3 J C4", opened=False)

    refused(fresh(), [[meld("H9 H10 H11")], "C4"], "H9 H10 H11 is worth 29")
    refused(fresh(), [[meld("H9 H10 H11"), meld("S1 S2 S3")], "C4"], "at least 30")
    refused(fresh(), [[meld("S1 S2 S3"), meld("H10 S10 D10")], "C4"], "worth 6")
    refused(fresh(), [[meld("J=H9 H10 H11")], "C4"], "worth 29")
    for opening in ("H10 S10 D10", "H10 H11 J=H12"):
        state = fresh()
        state.apply([[meld(opening)], "C4"])
        assert state.opened == (False, True)


def test_other_steps_come_only_after_the_first_meld_which_may_be_the_same_turn():
    state = position("H10 S10 D10 S1 S2 S3 C4 C6 D2 D7", ["C5 J=C6 C7"], opened=False)
    others = [meld("S1 S2 S3"), add(0, "C4"), swap(0, "C6")]
    for step in others:
        refused(state, [[step, meld("H10 S10 D10")], "D2"], "first meld")
    state.apply([[meld("H10 S10 D10"), *others], "D2"])
    assert state.hands[1] == ["D7", "J"]
    assert state.table[0] == ("C4", "C5", "C6", "C7")


def test_adding_to_any_meld():
    state = position("C4 C8 C9 D5 D2 D3 J J", ["C5 C6 C7", "S2 H2 C2", "H11 H12 H13"])
    refused(state, [[add(0, "C9")], "D3"], "C9 does not fit meld 0")
    refused(state, [[add(0, "D5")], "D3"], "D5 does not fit meld 0")
    refused(state, [[add(0, "J")], "D3"], "say what each joker stands for")
    refused(state, [[add(2, "J=H1")], "D3"], "ace is low only")
    refused(state, [[add(1, "D2"), add(1, "J=2")], "D3"], "at most 4")
    refused(state, [[add(2, "H10")], "D3"], "H10 is not in the hand")
    state.apply([[add(0, "C4"), add(0, "J=C8"), add(0, "C9"), add(1, "J=2")], "D3"])
    assert state.table[:2] == (("C4", "C5", "C6", "C7", "J=C8", "C9"), ("S2", "H2", "C2", "J=2"))
    assert [zone.name for zone in state.zones()[-3:]] == ["meld 0 (J=C8)", "meld 1 (J=2)", "meld 2"]


def test_a_joker_is_taken_for_a_card_that_it_stands_for():
    state = position("C6 H6 C8 D2 S9 S10 D4", ["C5 J=C6 C7", "S2 H2 J=2", "S4 H4 C4"])
    refused(state, [[swap(0, "H6")], "D4"], "no joker stands for H6 in meld 0, C5 J=C6 C7")
    refused(state, [[swap(0, "C8")], "D4"], "no joker stands for C8")
    refused(state, [[swap(2, "D4")], "C8"], "no joker stands for D4")
    refused(state, [[swap(1, "C2")], "D4"], "C2 is not in the hand")
    refused(state, [[swap(0, "C6"), swap(1, "J=2")], "D4"], "no joker stands for J=2")
    state.apply([[swap(0, "C6"), swap(1, "D2"), meld("S9 S10 J=S11")], "D4"])
    assert state.table[:2] == (("C5", "C6", "C7"), ("S2", "H2", "D2"))
    assert state.hands[1] == ["H6", "C8", "J"]


def test_a_card_is_always_kept_for_the_discard():
    refused(position("S1 S2 S3"), [[meld("S1 S2 S3")], "S3"], "no card to discard")
    state = position("C4 C8", ["C5 C6 C7"])
    refused(state, [[add(0, "C4"), add(0, "C8")], None], "no card to discard")
    refused(state, [[add(0, "C4")], "C4"], "C4 is not in the hand")


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("C4", "a list of steps and a discard"),
        (["", "C4"], "a list of steps and a discard"),
        ([[], "C4", "C8"], "a list of steps and a discard"),
        ([[], None], "None is not a card"),
        ([[], "J=C4"], "write J, not J=C4"),
        ([["meld"], "C4"], "is not a step"),
        ([[["meld", "C4 C8 J"]], "C4"], "is not a step"),
        ([[["meld", ["C4"] * 10**5]], "C4"], "no meld has 100,000 cards"),
        ([[["meld", [["C4"], {}, 3]]], "C4"], "is not a card"),
        ([[add(1, "C4")], "C8"], "no meld 1: the melds are 0 to 0"),
        ([[add(-1, "C4")], "C8"], "no meld -1"),
        ([[add(False, "C4")], "C8"], "no meld False"),
        ([[add(0.0, "C4")], "C8"], "no meld 0.0"),
        ([[add(0, "C4")] * 10**5, "C8"], "C4 is not in the hand"),
    ],
)
def test_a_turn_of_the_wrong_shape(move, reason):
    refused(position("C4 C8 J", ["C5 C6 C7"]), move, reason)


def test_going_out_collects_each_hand_or_a_flat_80():
    state = position("S1 S2 S3 J", seats=4)
    state.hands[0][:], state.hands[2][:] = ["S1", "H7", "D11", "C13", "J"], ["S2"]
    state.hands[3][:] = ["J", "J", *["S13", "H13", "D13"] * 2]
    state.opened = (True, True, False, False)
    state.apply([[meld("S1 S2 S3")], "J"])
    assert state.asked is None
    assert state.payoffs() == [-53, 213, -80, -80]


def test_the_discards_but_the_top_one_become_the_new_stock():
    state, stocks = started(seed="x"), []
    for number in (1, 2):
        while len(state.stock) > 1:
            pass_turn(state)
        *under, top = state.pile
        state.apply("stock")
        assert state.pile == [top]
        assert state.stock == shuffled(under, "x", f"stock {number}") != under
        assert state.history[-1] == Event(state.seat, "shuffle", tuple(under))
        stocks.append(len(state.stock))
        state.apply([[], state.hands[state.seat][0]])
    assert stocks == [30, 30]


def test_the_game_ends_once_every_seat_has_had_150_turns():
    state, turns = started(3), Counter()
    while state.asked:
        turns[state.seat] += 1
        pass_turn(state)
    assert (turns, state.rounds) == ({0: 150, 1: 150, 2: 150}, 150)
    assert state.payoffs() == [0, 0, 0]


@pytest.mark.parametrize(
    ("hands", "payoffs"),
    [
        (["S5", "S9", None], [79, -4, -75]),
        (["S9", "S4 S1", "H5", "D6"], [-4, 3, 2, -1]),
        (["J J J S10", None, "J J J S6"], [-5, 6, -1]),
    ],
)
def test_after_the_last_round_the_lowest_penalty_wins(hands, payoffs):
    state = position("", seats=len(hands))
    state.hands = [(hand or "S1").split() for hand in hands]
    state.opened = tuple(hand is not None for hand in hands)
    state.hands[0].append("C2")
    state.seat, state.rounds = 0, 150
    state.apply([[], "C2"])
    assert (state.asked, state.payoffs()) == (None, payoffs)
