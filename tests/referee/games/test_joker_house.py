"""The house bots of joker rummy: each tip at work, and no foul in crowded positions."""

import random

import pytest

from referee.games.joker import find_melds
from referee.games.joker._cards import PACK, as_held, rank, without
from referee.games.joker._house import expert, greedy
from tests.referee.games.joker_tables import add, meld, position, swap
from tests.referee.sizes import short_and_long


def turn_of(bot, state):
    return state.apply(bot.turn(state.view(1)))


def test_greedy_melds_whenever_it_can():
    state = position("S10 H10 D10 S1 S2 S3 C4 H6 D2", ["C5 C6 C7"], opened=False)
    assert turn_of(greedy, state)[0] == [meld("S10 H10 D10"), meld("S1 S2 S3"), add(0, "C4")]


def test_expert_opens_at_once_even_with_a_joker():
    state = position("S12 H12 J S1 S2 S3 C4 H6 D2 D8 C9 H4", opened=False)
    assert turn_of(expert, state)[0] == [meld("S12 H12 J=12")]


@pytest.mark.parametrize(("pile", "pair"), [("D5 C5", {"S5", "H5"}), ("D9 C9", {"S9", "H9"})])
def test_expert_lets_go_of_cards_whose_partners_are_discarded(pile, pair):
    assert turn_of(expert, position("S5 H5 S9 H9", pile=pile))[1] in pair


def test_expert_sheds_high_cards_first():
    for hand, high in (("S3 H9", "H9"), ("S9 H3", "S9")):
        assert turn_of(expert, position(hand))[1] == high


@pytest.mark.parametrize(("pile", "run"), [("H10", "J=H10 H11 H12"), ("H13", "H11 H12 J=H13")])
def test_expert_puts_a_joker_where_the_real_card_is_gone(pile, run):
    state = position("H11 H12 J S1 C4 D7", opened=False, pile=pile)
    assert turn_of(expert, state)[0] == [meld(run)]


def test_expert_holds_a_meld_back_until_another_seat_is_nearly_out():
    state = position("S5 S6 S7 H1 D9 C12 H3")
    assert expert.turn(state.view(1))[0] == []
    state.opened, state.hands[0] = (True, True), ["D1"]
    assert turn_of(expert, state)[0] == [meld("S5 S6 S7")]


def test_expert_goes_out_by_taking_a_joker_and_bridging_with_it():
    state = position("H6 C9 D1", ["H5 J=H6 H7", "C5 C6 C7"])
    assert turn_of(expert, state) == [[swap(0, "H6"), add(1, "J=C8"), add(1, "C9")], "D1"]


@pytest.mark.parametrize("bot", [greedy, expert])
@short_and_long("hands", 25, 120)
def test_no_foul_with_many_jokers_and_melds(bot, hands):
    chance, outs = random.Random(5), 0
    for _ in range(hands):
        seats, low = chance.choice([2, 3]), chance.randint(1, 8)
        cards = [c for c in PACK * (seats - 1) if c == "J" or low <= rank(c) < low + 6]
        chance.shuffle(cards)
        table = []
        for _ in range(chance.randrange(4)):
            if melds := find_melds(cards[:7], seats - 1):
                table.append(chance.choice(melds))
                cards = list(without(cards, map(as_held, table[-1])))
        hand, pile = " ".join(cards[1 : chance.randint(2, 12)]), cards[0]
        opened = len(hand.split()) < 11 and chance.random() < 0.9
        state = position(hand, map(" ".join, table), opened=opened, seats=seats, pile=pile)
        state.asked, state.stock = "draw", [cards[-1]] * 9
        state.apply(bot.draw(state.view(1)))
        turn_of(bot, state)
        outs += state.asked is None
    assert 0 < outs < hands
