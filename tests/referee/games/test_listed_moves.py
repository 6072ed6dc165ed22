"""The lists of moves that search chooses from: whole where they can be, and with a way out."""

from contextlib import suppress
from itertools import combinations
from random import Random

import pytest

from referee.errors import IllegalMoveError
from referee.games.joker import after, find_melds, legal_steps, rank
from referee.games.joker._cards import PACK, without
from referee.games.tarot import parse
from referee.search import ismcts, legal_moves
from tests.referee.games.joker_tables import position
from tests.referee.games.rummy_tables import cards, table
from tests.referee.games.tarot_deals import built, run, taken
from tests.referee.games.tiles_positions import arranged
from tests.referee.sizes import short_and_long


def can_go_out(view, seen):
    """By trying every order of every step."""
    if len(view.hand) == 1:
        return True
    if (key := (tuple(sorted(view.hand)), tuple(sorted(view.table)))) in seen:
        return False
    seen.add(key)
    return any(can_go_out(after(view, step), seen) for step in legal_steps(view))


def ends_the_game(state, move):
    twin = state.copy()
    twin.apply(move)
    return twin.asked is None


@short_and_long("hands", 100, 1200)
def test_a_joker_turn_that_goes_out_is_listed_whenever_there_is_one(hands):
    chance, outs = Random(hands), 0
    for _ in range(hands):
        packs, low = chance.choice([1, 2]), chance.randint(5, 10)
        deck = [card for card in PACK * packs if card == "J" or low <= rank(card) < low + 4]
        chance.shuffle(deck)
        melds = []
        for _ in range(chance.randrange(3)):
            if found := find_melds(deck[:7], packs):
                melds.append(chance.choice(found))
                deck = list(without(deck, melds[-1]))
        hand = " ".join(deck[: chance.randint(2, 6)])
        state = position(hand, map(" ".join, melds), opened=chance.random() < 0.7, seats=packs + 1)
        view = state.view(1)
        possible = can_go_out(view, set())
        assert ends_the_game(state, legal_moves(view)[0]) == possible, view
        outs += possible
    assert hands // 20 < outs < hands * 0.9


def test_a_tile_play_that_goes_out_by_rearranging_is_listed():
    state = arranged(["K4 B4 R8", "K1"], "R1 R2 R3 R4 R5 R6 R7")
    assert any(ends_the_game(state, move) for move in state.legal())
    assert len(state.legal()) > 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hand", "dog", "discard"),
    [
        (run("T", 1, 12) + "EX", "T13 T14", None),
        (run("T", 2, 10) + "EX", "T1 T11 T12 T13 T14", None),
        (run("T", 1, 14) + "EX S14 H14 D14", "C14 S1 S2 S3 S4 S5", "S1 S2 S3 S4 S5 T2"),
    ],
)
def test_every_handful_is_listed(hand, dog, discard):
    state = built(hand, run("T", 15, 21), dog=dog)
    taken(state, *(("garde", parse(discard)) if discard else ("garde_sans",)), False)
    trumps = [card for card in state.hands[0] + state.discard if card[0] in "TE"]
    accepted = []
    for size in (10, 13, 15):
        for shown in combinations(trumps, size):
            with suppress(IllegalMoveError):
                accepted.append(state.copy().apply(shown))
    assert accepted
    assert sorted(state.legal()[1:]) == sorted(accepted)


def test_ismcts_takes_the_card_that_wins():
    state = table("2♦ 3♦ 4♦ 9♣ 9♥ 9♠ K♣", "A♥ 3♥ 5♥ 7♣ J♣ Q♦ 6♠", exposed="9♦")
    state.apply(0)
    assert ismcts(state.view(0), 60, rng=Random(1)) == cards("K♣")[0]
