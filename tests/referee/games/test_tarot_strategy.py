"""The strategy functions and the card counter of French Tarot."""

import copy
import random

import pytest

from referee.games.tarot import (
    DECK,
    SUITS,
    Handful,
    Trick,
    View,
    make_discard,
    parse,
    rank,
    strategy,
    suit,
)
from referee.games.tarot.strategy import CardCounter
from tests.referee.games.tarot_deals import random_positions, run
from tests.referee.sizes import slow_unless

FUNCTIONS = {
    "bid": ["bid", "outbid"],
    "call": ["call_by_length", "call_myself", "call_marriage"],
    "discard": ["discard_save", "discard_junk", "discard_by_length"],
    "play": ["lead", "purity", "excuse", "trump_master", "play_points"],
}
MOVES = {"bid": "garde", "call": "S14", "discard": ["S1", "S2", "S3"], "play": "S1"}
KINDS = {name: asked for asked, names in FUNCTIONS.items() for name in names}


def cards(text):
    return tuple(parse(text))


def tricks(*texts):
    return tuple(Trick(0, cards(text), 0) for text in texts)


@pytest.mark.parametrize(
    ("name", "hand", "more", "move", "expected"),
    [
        ("bid", "", {}, "pass", (1, 0, 0, 0, 0)),
        ("bid", "", {"contract": "prise"}, "garde_contre", (1, 1, 1, 1, 1)),
        ("outbid", "", {}, "pass", (0,)),
        ("outbid", "", {}, "garde_contre", (4,)),
        ("outbid", "", {"contract": "garde_contre"}, "pass", (-4,)),
        ("call_by_length", "T2", {}, "S14", (1, 0, 0, 0)),
        ("call_by_length", "T2", {}, "D14", (0, 0, 1, 0)),
        ("call_by_length", "S1 T2 T3", {}, "S14", (0, 0, 0, 1)),
        ("call_myself", "S13 H14", {}, "S14", (0,)),
        ("call_marriage", "S14", {}, "S13", (1,)),
        ("call_marriage", "S14 H13", {}, "S14", (0,)),
        ("call_marriage", "S14 S13", {}, "S12", (0,)),
        ("discard_save", "S11 S12 S13", {}, "S11 S12 S13", (1, 1, 1)),
        ("discard_save", "S11 S12 S13 S14", {}, "S11 S12 S13", (0, 0, 0)),
        ("discard_save", "S11 S12 S13", {"called": "S14"}, "S11 S12 S13", (0, 0, 0)),
        ("discard_save", "S11 S13 S14 H1", {}, "S11 S13 H1", (0, 0, 1)),
        ("discard_save", "T11 T12 T13", {}, "T11 T12 T13", (0, 0, 0)),
        ("discard_junk", "S1 S10 S11 S13 H1 H2", {}, "S13 H1 H2", (2,)),
        ("discard_junk", "S1 S2 S3 S4 H1", {}, "S3 S1 S2", (0,)),
        ("discard_junk", "S1 S2 S3 S4 S5", {}, "S5 S1 S3", (2,)),
        ("discard_junk", "S1 S2 T2 T9", {}, "S1 S2 T9", (0,)),
        ("discard_by_length", "S1 H1 D1 C1", {}, "S1 H1 C1", (1, 1, 0, 1)),
        ("discard_by_length", "S1 S2 T2", {}, "S1 S2 T2", (0, 0, 0, 2)),
        ("lead", "S1 S14", {"called": "S14"}, "S14", (1, 2, 0, 0)),
        ("lead", "T2 T3 EX", {"history": tricks("T4 T5", "S1 T6")}, "T2", (0, 2, 1, 1)),
        ("lead", "S1", {"history": tricks("EX S2", "H1 S3")}, "S1", (0, 1, 1, 0)),
        ("lead", "S1", {"trick": ("S2",), "called": "S14"}, "S1", (0, 0, 0, 0)),
        ("lead", "S1 EX", {}, "EX", (0, 0, 0, 0)),
        ("purity", "S1 S10 S11 S14", {}, "S1", (0, 1, 13, 3)),
        ("purity", "S1 S10 S11 S14", {}, "S14", (3, 0, 0, 0)),
        ("purity", "T1 T2 T12 T21 EX", {}, "T2", (1, 2, 10, 2)),
        ("purity", "T1 EX", {}, "EX", (0, 0, 0, 0)),
        ("excuse", "T1 EX", {}, "T1", (0,)),
        ("play_points", "T1", {}, "T1", (9, 1)),
        ("play_points", "T14", {}, "T14", (1, 0)),
        ("play_points", "S14", {}, "S14", (9, 0)),
        ("trump_master", "S14", {}, "S14", (0, 0)),
        ("trump_master", "EX", {}, "EX", (0, 0)),
        ("trump_master", "T20", {}, "T20", (0, 0)),
        ("trump_master", "T20", {"history": tricks("T21 T2")}, "T20", (1, 1)),
        ("trump_master", "T20", {"leader": 4, "trick": ("T21",)}, "T20", (0, 1)),
        ("trump_master", "T5", {"leader": 1, "trick": cards("S1 S2 T4 S3")}, "T5", (1, 0)),
        ("trump_master", "T5", {"leader": 1, "trick": cards("S1 S2 T6 S3")}, "T5", (0, 0)),
        ("trump_master", "T5", {"history": tricks("T9 S1 S2 S3 S4")}, "T5", (1, 0)),
        ("trump_master", "T5", {"history": tricks("T9 S1 S2 S3 T4")}, "T5", (0, 0)),
        ("trump_master", "T9", {"history": tricks("T8 S1 S2 S3 T4")}, "T9", (1, 0)),
    ],
)
def test_the_functions_at_their_edges(name, hand, more, move, expected):
    view = View(players=5, asked=KINDS[name], hand=cards(hand), **more)
    result = getattr(strategy, name)(view, parse(move) if view.asked == "discard" else move)
    assert result == expected
    assert {type(value) for value in result} == {int}


@pytest.mark.parametrize(("dog", "master"), [("S14", 1), ("S13", 0)])
def test_a_seat_known_to_hold_the_led_suit_cannot_overtrump(dog, master):
    view = View(asked="play", hand=("T5", "T6"), leader=2, trick=("S1", "S2"), taker=1, dog=(dog,))
    assert strategy.trump_master(view, "T5").master == master


@pytest.mark.parametrize("name", KINDS)
def test_a_move_of_the_wrong_kind_is_refused(name):
    function, kind, hand = getattr(strategy, name), KINDS[name], cards("S1 S2 S3")
    wrong_moves = [move for asked, move in MOVES.items() if asked != kind]
    for move in [*wrong_moves, None, 3, {}, ["S1"], "T14"]:
        with pytest.raises(ValueError, match=f"strategy.{name} describes a"):
            function(View(players=5, asked=kind, hand=hand), move)
    for asked in MOVES.keys() - {kind}:
        with pytest.raises(ValueError, match=f"this view asks for {asked}"):
            function(View(players=5, asked=asked, hand=hand), MOVES[kind])


def opinions(state, seat):
    view = state.view(seat)
    moves = [make_discard(view, [])] if view.asked == "discard" else view.legal
    said = [getattr(strategy, name)(view, m) for name in FUNCTIONS[view.asked] for m in moves]
    return said, vars(CardCounter(view))


@pytest.mark.parametrize("players", [slow_unless(n == 5, n) for n in (3, 4, 5)])
def test_no_function_depends_on_a_hidden_card(players):
    assert {*KINDS, "CardCounter"} == set(strategy.__all__)
    chance, asked = random.Random(players), set()
    for seed in range(10):
        for state in random_positions(players, seed):
            if state.asked in FUNCTIONS:
                twin = copy.copy(state)
                twin.hands = [hand[:] for hand in state.hands]
                twin.dog, twin.discard = state.dog[:], state.discard[:]
                hidden = [zone.cards for zone in twin.zones() if state.seat not in zone.seen_by]
                pool = [card for zone in hidden for card in zone]
                chance.shuffle(pool)
                for zone in hidden:
                    zone[:] = [pool.pop() for _ in zone]
                assert opinions(twin, state.seat) == opinions(state, state.seat)
                asked.add(state.asked)
    assert len(asked) == 3 + (players == 5)


@pytest.mark.parametrize("players", [slow_unless(n == 4, n) for n in (3, 4, 5)])
def test_the_counter_is_never_wrong(players):
    for seed in range(12):
        for step, state in enumerate(random_positions(players, seed)):
            view = state.view(step // 2 % players)
            counter = CardCounter(view)
            hands = [state.view(seat).hand for seat in range(players)]
            unplayed = set(state.dog + state.discard).union(*hands)
            assert set(counter.out) == unplayed - {*view.hand, *view.discard}
            for seat, hand in enumerate(hands):
                assert all(counter.may_hold(seat, card) for card in hand)
                assert set(counter.known(seat)) <= set(hand)
                for card in hand:
                    assert card == "EX" or not counter.is_void(seat, suit(card))
                    assert suit(card) != "T" or rank(card) <= counter.highest_trump(seat)
                assert hand or not any(counter.may_hold(seat, card) for card in DECK)


@pytest.mark.parametrize("players", [3, 4, 5])
def test_a_master_trump_takes_its_trick(players):
    masters = 0
    for seed in range(20):
        promised = None
        for state in random_positions(players, seed):
            last = state.history[-1] if state.history else None
            if isinstance(last, Trick) and promised and promised & set(last.cards):
                assert last.cards[(last.winner - last.leader) % players] in promised
                masters += 1
            if isinstance(last, Trick) or promised is None:
                promised = set()
            if state.asked == "play":
                view = state.view(state.seat)
                promised |= {c for c in view.legal if strategy.trump_master(view, c).master}
    assert masters > 50


def test_the_counter_reads_voids_and_the_excuse_shows_none():
    counter = CardCounter(View(hand=("S2", "S3"), history=tricks("S1 EX T2 H1")))
    assert [counter.is_void(seat, "S") for seat in range(4)] == [False, False, True, True]
    assert [counter.is_void(seat, "T") for seat in range(4)] == [True, False, False, True]
    assert (counter.count_out("S", 10), counter.count_played("S")) == (4, 1)


def test_the_counter_places_the_dog_a_discarded_trump_and_a_handful():
    shown = Handful(2, cards(run("T", 3, 11) + "EX"))
    dog = cards("S1 S14 T21")
    counter = CardCounter(View(hand=("H1",), taker=1, dog=dog, history=(shown,)))
    assert (counter.known(1), counter.known(2)) == (("S14", "T21"), shown.cards)
    assert [counter.highest_trump(seat) for seat in range(4)] == [0, 21, 11, 20]
    assert [counter.may_hold(seat, "S1") for seat in range(4)] == [False, True, False, False]
    assert not counter.may_hold(3, "T5")
    counter = CardCounter(View(hand=("H1",), taker=1, dog=dog, discard=("T2",)))
    assert [counter.count_possible(1, suit) for suit in SUITS] == [1, 1, 1, 1]
    assert "T2" not in counter.out


@pytest.mark.parametrize(
    ("seat", "suit", "reason"), [(4, "S", "a seat is a number from 0 to 3"), (1, "X", "a suit is")]
)
def test_the_counter_refuses_a_bad_seat_or_suit(seat, suit, reason):
    with pytest.raises(ValueError, match=reason):
        CardCounter(View()).is_void(seat, suit)
