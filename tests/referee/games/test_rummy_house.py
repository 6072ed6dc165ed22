"""Rummy's house bots. Each of the expert's techniques decides a pair of built positions."""

import random
from importlib.util import find_spec, module_from_spec

import pytest

from referee.bots.program import Program
from referee.folders import game_file
from referee.games import get_game
from referee.games.rummy import card_name, is_winning
from referee.games.rummy._distance import distance, wins_within, without
from referee.games.rummy._house import greedy, master
from referee.games.rummy._melds import WINNING_MASKS, mask_of
from referee.games.rummy._memory import Memory
from referee.games.rummy._outlook import Outlook, rough_worth
from referee.games.rummy._reading import cards_in
from referee.games.rummy._rules import RummyState
from referee.games.rummy._view import EXPOSED, STOCK
from tests.playing import play, share
from tests.referee.games.rummy_tables import BY_NAME, cards
from tests.referee.sizes import slow_unless

NO_WITHHOLDING = {"WINNING_COST": 0, "HELPING_COST": 0}
NO_SECRECY = {"TELLING_COST": 0}
TWO_MELDS = "2♦ 3♦ 4♦ 2♥ 3♥ 4♥"


def expert_move(you, turns, hand, exposed, drawn, **settings):
    """What a new expert takes and returns, after `turns` of (who, exposed, choice, returned)."""
    spec = find_spec("referee.games.rummy._house.expert")
    expert = module_from_spec(spec)
    spec.loader.exec_module(expert)
    assert settings.keys() <= vars(expert).keys()
    vars(expert).update(settings)
    hand = cards(hand)
    expert.newgame(you, hand)
    for who, was_exposed, choice, returned in turns:
        expert.phase2(you, 1, hand, who, BY_NAME[was_exposed], choice, BY_NAME[returned])
    round = 1 + sum(turn[0] == you for turn in turns)
    choice = expert.phase0(you, round, hand, BY_NAME[exposed])
    return choice, card_name(expert.phase1(you, round, hand + cards(drawn if choice else exposed)))


def draws(pile, seats=2):
    """The turns that lay `pile` when every seat draws from the stock."""
    pile = pile.split()
    return [(n % seats, pile[n], STOCK, pile[n + 1]) for n in range(len(pile) - 1)]


def nine_returned(turns, **settings):
    """The hand can spare 9♣ or 9♠, and nothing in it tells them apart."""
    return expert_move(0, turns, f"{TWO_MELDS} 9♣", turns[-1][3], "9♠", **settings)[1]


either_suit = pytest.mark.parametrize(("this", "other"), ["♣♠", "♠♣"])


def test_distances_agree_with_a_count_over_every_winning_hand():
    chance = random.Random(1)
    for _ in range(30):
        hand = chance.sample(range(chance.choice([13, 26, 52])), 8)
        within, held = wins_within(hand), mask_of(hand)
        lacking = [(win & ~held).bit_count() for win in WINNING_MASKS]
        assert [w.bit_count() for w in within] == [sum(n <= k for n in lacking) for k in range(10)]
        assert distance(within) == min(lacking)
        assert without(within, hand[0]) == wins_within(hand[1:])


def test_greedy_and_expert_take_any_win():
    chance = random.Random(2)
    for mask in chance.sample(sorted(WINNING_MASKS), 60):
        win = chance.sample(cards_in(mask), 7)
        spare, other = chance.sample([c for c in range(52) if c not in win], 2)
        hand, needed = [spare, *win[:6]], win[6]
        if is_winning(hand):
            continue
        assert greedy.phase0(0, 1, hand, needed) == EXPOSED
        assert is_winning({*win, spare} - {greedy.phase1(0, 1, [*hand, needed])})
        names = " ".join(map(card_name, hand))
        choice, returned = expert_move(0, [], names, card_name(needed), card_name(other))
        assert choice == EXPOSED
        assert is_winning({*win, spare} - {BY_NAME[returned]})


def test_greedy_takes_a_card_only_to_get_nearer_so_it_cannot_loop():
    chance, takes = random.Random(3), 0
    for _ in range(500):
        *hand, exposed = eight = chance.sample(range(52), 8)
        before = distance(wins_within(hand))
        eight.remove(greedy.phase1(0, 1, eight))
        if greedy.phase0(0, 1, hand, exposed) == EXPOSED:
            assert distance(wins_within(eight)) == before - 1
            takes += 1
        else:
            assert distance(wins_within(eight)) == before
    assert takes > 50


@pytest.mark.parametrize(("dead", "live"), ["9Q", "Q9"])
def test_expert_gives_up_the_meld_whose_cards_are_dead(dead, live):
    turns, hand = draws(f"{dead}♦ {dead}♥ 6♠"), "2♦ 3♦ 4♦ 5♦ 9♣ 9♠ Q♣"
    _, returned = expert_move(0, turns, hand, "6♠", "Q♠", **NO_WITHHOLDING, **NO_SECRECY)
    assert returned[0] == dead


@either_suit
def test_expert_withholds_the_neighbours_of_what_an_opponent_takes(this, other):
    turns = [(0, "K♦", STOCK, f"10{this}"), (1, f"10{this}", EXPOSED, "K♥")]
    assert nine_returned(turns, **NO_SECRECY) == f"9{other}"


@either_suit
def test_expert_infers_that_the_neighbours_of_a_passed_card_are_safe(this, other):
    turns = draws(f"K♦ 10{this} K♥ 10{other}", seats=3)
    assert nine_returned(turns, **NO_SECRECY) == f"9{this}"


@either_suit
def test_expert_infers_that_the_neighbours_of_a_returned_card_are_safe(this, other):
    turns = draws(f"K♦ K♥ 10{this} 10{other}", seats=3)
    assert nine_returned(turns, **NO_SECRECY) == f"9{this}"


@either_suit
def test_expert_does_not_wait_for_cards_that_an_opponent_probably_holds(this, other):
    """Whoever takes a jack is likely to hold the ten beside it, which our 8 and 9 need."""
    turns = [(0, "K♦", STOCK, f"J{this}"), (1, f"J{this}", EXPOSED, "K♥")]
    turns += draws(f"K♥ J{other} Q♥")
    hand = "2♦ 3♦ 4♦ 5♦ 8♣ 9♣ 8♠"
    turns += draws("Q♥ 8♦ 8♥") + draws("8♥ 9♦ 9♥") + draws("9♥ Q♦ J♥")
    _, returned = expert_move(0, turns, hand, "J♥", "9♠", **NO_WITHHOLDING, **NO_SECRECY)
    assert returned[-1] == this


@either_suit
def test_expert_prefers_the_discard_that_tells_nothing_new(this, other):
    turns = draws(f"K♦ 10{this} 10{other} K♥", seats=3)
    assert nine_returned(turns, **NO_WITHHOLDING) == f"9{this}"


def until_turned(hand, theirs, top, exposed):
    """The 37 turns that leave seat 1 to move, with `top` first in the turned stock."""
    placed = cards(f"{hand} {theirs} {top} {exposed}")
    rest = " ".join(card_name(card) for card in range(52) if card not in placed)
    return draws(f"{top} {rest} {exposed}")


@pytest.mark.parametrize(("top", "choice"), [("10♣", STOCK), ("K♥", EXPOSED)])
def test_expert_knows_the_top_of_a_turned_stock(top, choice):
    """The exposed 9♠ helps, but 10♣ is better: no other card completes the hand."""
    hand, theirs = "2♦ 3♦ 4♦ 5♦ 9♣ J♣ A♠", "A♥ 4♥ 7♥ 2♣ 6♣ 3♠ Q♠"
    turns = until_turned(hand, theirs, f"{top} 6♠ 5♥ 9♥", "9♠")
    assert expert_move(1, turns, hand, "9♠", top)[0] == choice


@pytest.mark.parametrize(("soon", "late"), ["9Q", "Q9"])
def test_expert_waits_for_the_card_that_a_turned_stock_will_bring_first(soon, late):
    hand, theirs = "2♦ 3♦ 4♦ 5♦ 9♣ 9♠ Q♣", "A♥ 4♥ 7♥ 2♣ 6♣ 3♠ K♦"
    turns = until_turned(hand, theirs, f"Q♠ 6♠ {soon}♥ {soon}♦", f"{late}♥ {late}♦ A♠")
    _, returned = expert_move(1, turns, hand, "A♠", "Q♠", **NO_WITHHOLDING, **NO_SECRECY)
    assert returned[0] == late


@either_suit
def test_expert_deduces_the_whole_hand_once_the_stock_has_turned(this, other):
    hand, theirs = f"{TWO_MELDS} 9♣", f"10{this} J{this} 7♦ 7♥ 7♣ 7♠ A♣"
    turns = until_turned(hand, theirs, "9♠", "K♦")
    assert expert_move(1, turns, hand, "K♦", "9♠")[1] != f"9{this}"


def test_a_hand_with_no_live_win_is_worth_nothing():
    hand = cards(f"{TWO_MELDS} 9♣")[1:]
    outlook = Outlook([0.0] * 52, hand)
    assert outlook.worth(wins_within(hand, outlook.live_wins)) == 0
    assert rough_worth(7, 0, 0) == 0


@pytest.mark.parametrize("seats", range(2, 8))
def test_memory_follows_the_table_without_being_told_the_number_of_seats(seats):
    chance, state, memory = random.Random(seats), RummyState("m", seats, {}), Memory(0)
    for turn in range(1, 200):
        who, exposed, choice = state.seat, state.pile[-1], state.apply(chance.random() < 0.7)
        memory.note(who, exposed, choice, state.apply(chance.choice(state.hands[who])))
        if turn >= seats:
            assert memory.pile == state.pile
            assert memory.hidden_stock + len(memory.turned_stock) == len(state.stock)
            assert memory.turned_stock in ([], state.stock[::-1])
            for seat, hand in zip(memory.seats, state.hands, strict=True):
                assert set(cards_in(seat.holds)) <= set(hand)
    assert memory.turned_stock


@pytest.mark.parametrize("seats", [slow_unless(seats < 4, seats) for seats in range(2, 8)])
def test_experts_finish_games_together_at_every_table(seats):
    results = play("rummy", ["expert"] * seats, seed=f"experts {seats}").results
    assert results.fouls == []
    assert any(any(game.payoffs) for game in results.games)


@pytest.mark.slow
def test_the_bots_rank_in_order():
    starter = Program({"starter.py": game_file(get_game("rummy"), "starter.py").read_bytes()})
    assert share(play("rummy", [starter, "random"], deals=20)) > 0.9
    assert share(play("rummy", ["greedy", starter], deals=300)) > 0.55
    assert share(play("rummy", ["expert", "greedy"], deals=200)) > 0.55


def test_the_master_waits_for_two_winning_cards_that_come_together():
    def waits(hand, stock):
        return list(master.waits(list(cards(hand)), list(cards(stock)), ace_high=True))

    never = master.NEVER
    assert waits("K♦ K♥ K♣ 5♦ 5♥ 5♣ 9♦ 2♥", "7♣ J♥ K♠ 5♠") == [never] * 6 + [2, 2]
    # A missing five can be drawn on the way, unless it is the rival's next card.
    assert min(waits("K♦ K♥ K♣ 5♦ 5♥ A♠ 9♦ 2♥", "7♣ 5♣ K♠ 5♠")) == 3
    assert min(waits("K♦ K♥ K♣ 5♦ 5♥ A♠ 9♦ 2♥", "5♣ 7♣ K♠ 5♠")) == never
