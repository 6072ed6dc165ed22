"""The rules of dice rummy, its helpers and its house bots."""

import random
from functools import cache
from itertools import combinations

import pytest

from referee.errors import IllegalMoveError, InputError
from referee.games import dice
from referee.games.dice import Discard, Meld, Roll, View
from referee.games.dice._house import expert, greedy
from referee.games.dice._rules import DiceState
from referee.records.replay import positions
from tests.playing import play, share
from tests.referee.games.dice_tables import position
from tests.referee.sizes import short_and_long


def rolls(state):
    return [event for event in state.view(0).history if isinstance(event, Roll)]


def idle(state):
    """Play to the end without melding."""
    while state.asked:
        state.apply(state.hand[0] if state.asked == "discard" else None)
    return state


def is_meld(cards):
    ranks, suits = sorted(card % 100 for card in cards), {card // 100 for card in cards}
    in_a_row = ranks == list(range(ranks[0], ranks[0] + len(cards)))
    if ranks[0] == ranks[-1]:
        return len(cards) >= 2
    return len(cards) >= 3 and len(suits) == 1 and in_a_row


@cache
def most_melded(cards, melds):
    return max((len(m) + most_melded(cards - m, melds) for m in melds if m <= cards), default=0)


@pytest.mark.parametrize("ranks", [3, 13, 99])
def test_the_deck_has_four_suits_of_each_rank(ranks):
    state = DiceState("deck", 1, {"ranks": ranks})
    deck = [100 * suit + rank for suit in (1, 2, 3, 4) for rank in range(1, ranks + 1)]
    assert sorted(state.hand + state.deck) == sorted(dice.make_deck(ranks)) == deck


@pytest.mark.parametrize("ranks", [2, 100, -3, "many"])
def test_other_numbers_of_ranks_are_refused(ranks):
    with pytest.raises(InputError, match="from 3 to 99"):
        play("dice", ["greedy"], options={"ranks": ranks})
    with pytest.raises(ValueError, match="3 to 99 ranks"):
        dice.make_deck(ranks)


def test_shuffle_deck_is_random_shuffle_in_place(monkeypatch):
    monkeypatch.setattr(random, "shuffle", list.reverse)
    deck = dice.make_deck(3)
    assert dice.shuffle_deck(deck) is None
    assert deck == dice.make_deck(3)[::-1]


def test_the_first_seven_cards_leave_the_end_of_the_deck():
    deck = dice.make_deck(3)
    assert dice.deal_cards_start(deck) == [403, 303, 203, 103, 402, 302, 202]
    assert deck == [101, 201, 301, 401, 102]
    with pytest.raises(ValueError, match="0 or more"):
        dice.deal_new_cards(deck, [], -1)


def test_newgame_gets_the_seven_cards_from_before_the_first_roll():
    bot = """
from referee.games.dice._house import greedy
discard = greedy.discard
def newgame(you, hand):
    global dealt
    dealt = tuple(hand)
    assert (you, len(hand)) == (0, 7)
def meld(view):
    assert len(view.history) > 1 or view.hand == dealt + view.history[0].dealt
    return greedy.meld(view)
"""
    assert play("dice", [bot], deals=5).results.fouls == []


def test_each_roll_asks_for_a_discard_or_deals_from_the_top():
    seen = set()
    for seed in range(10):
        state = DiceState(str(seed), 1, {"ranks": 13})
        while state.asked:
            before, deck, round = state.hand[:], state.deck[:], state.rounds
            if state.asked == "discard":
                before.remove(state.apply(before[-1]))
            else:
                state.apply(None)
            if state.asked:
                roll = state.view(0).roll
                dealt = deck[::-1][:roll] if roll > 1 else []
                assert deck or roll == 1
                assert state.hand == before + dealt
                assert state.asked == ("discard" if roll == 1 else "meld")
                assert state.view(0).history[-1] == Roll(round + 1, roll, tuple(dealt))
                seen.add((roll, len(dealt) < roll))
    assert {roll for roll, _ in seen} == {1, 2, 3, 4, 5, 6}
    assert any(roll > 1 and short for roll, short in seen)


def test_the_deck_and_rolls_are_the_same_whatever_a_bot_does():
    record = play("dice", ["random", "greedy", "expert"], deals=10)
    for game in record.results.games:
        untouched = rolls(idle(next(positions(record.match, game))[0]))
        played = rolls(list(positions(record.match, game))[-1][0])
        assert played == untouched[: game.rounds]


@pytest.mark.parametrize(
    "cards",
    [[207, 107], [407, 107, 207], [107, 207, 307, 407], [103, 101, 102], [104, 103, 102, 101]],
)
def test_a_meld_is_taken_in_any_order_and_the_round_goes_on(cards):
    state = position("meld", [*cards, 413])
    assert state.apply(cards[:]) == sorted(cards)
    assert (state.hand, state.asked, state.rounds) == ([413], "meld", 1)
    assert state.view(0).history[-1] == Meld(1, tuple(sorted(cards)))


@pytest.mark.parametrize(
    ("asked", "move", "reason"),
    [
        ("meld", [101, 401], "401 is not in the hand"),
        ("meld", [101, 101], "101 is named twice"),
        ("meld", [101, 102, 102], "102 is named twice"),
        ("meld", [], "an empty meld is too short"),
        ("meld", [101], "101 is too short"),
        ("meld", [101, 102], "101 102 is too short"),
        ("meld", [101, 102, 203], "101 102 203 .* mixed suits"),
        ("meld", [101, 102, 104], "101 102 104 are not consecutive"),
        ("meld", [112, 113, 101], "not consecutive"),
        ("meld", [10**5000], "a huge number is not in the hand"),
        ("meld", [101] * 100_000, "named twice"),
        *(("meld", m, "a list of cards") for m in (101, "", [101.0, 201], [[101, 201]], {}, False)),
        ("discard", 401, "401 is not in the hand"),
        *(("discard", m, "one card's number") for m in (None, [101], 101.0, "101", True)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_illegal_move_names_its_rule_and_changes_nothing(asked, move, reason):
    state = position(asked, [101, 102, 104, 112, 113, 201, 203])
    before = state.view(0)
    with pytest.raises(IllegalMoveError, match=reason):
        state.apply(move)
    assert (state.view(0), state.asked) == (before, asked)


@pytest.mark.parametrize(
    ("asked", "hand", "move"), [("meld", [105, 305], [105, 305]), ("discard", [105], 105)]
)
def test_the_game_ends_as_soon_as_the_hand_is_empty(asked, hand, move):
    state = position(asked, hand)
    state.rounds = 4
    state.apply(move)
    assert (state.asked, state.rounds, state.payoffs()) == (None, 4, [-4])


def test_melding_is_optional_and_an_empty_deck_leaves_one_discard_a_round():
    state = idle(DiceState("idle", 1, {"ranks": 5}))
    assert len(state.discarded) == 20
    assert state.payoffs() == [-20 - sum(event.roll > 1 for event in rolls(state))]


def test_one_to_eight_bots_each_play_alone():
    for count in (1, 8):
        games = play("dice", ["greedy"] * count).results.games
        assert [game.payoffs for game in games] == [[-games[0].rounds]] * count
    with pytest.raises(InputError, match="1 to 8"):
        play("dice", ["greedy"] * 9)


def test_cards_in_deck_is_the_deck_in_an_order_that_tells_nothing():
    record = play("dice", ["random"], deals=3)
    for game in record.results.games:
        for state, _ in positions(record.match, game):
            expected = [card for card in dice.make_deck(13) if card in state.deck]
            assert dice.cards_in_deck(state.view(0)) == expected


@short_and_long("hands", 30, 150)
def test_the_meld_helpers_agree_with_brute_force(hands):
    chance = random.Random(1)
    for _ in range(hands):
        hand = chance.sample(dice.make_deck(chance.randint(3, 9)), chance.randint(0, 11))
        groups = [g for size in range(1, 10) for g in combinations(sorted(hand), size)]
        melds = list(filter(is_meld, groups))
        checks = (dice.is_discardable_kind, dice.is_discardable_seq)
        assert [g for g in groups if any(check(g[::-1]) for check in checks)] == melds
        assert sorted(map(tuple, dice.find_melds(hand))) == sorted(melds)
        best = dice.best_melds(hand)
        laid = [card for meld in best for card in meld]
        assert all(map(is_meld, best))
        assert dice.is_valid(laid, hand)
        assert len(laid) == most_melded(frozenset(hand), frozenset(map(frozenset, melds)))


def test_the_helpers_refuse_repeats_and_do_not_run_across_suits():
    assert not dice.is_discardable_kind([207, 207])
    assert not dice.is_discardable_seq([201, 203, 203])
    assert dice.find_melds([198, 199, 201, 202]) == dice.best_melds([198, 199, 201, 202]) == []
    assert sum(map(len, dice.best_melds(dice.make_deck(99)))) == 396
    with pytest.raises(ValueError, match="507 is not a card"):
        dice.best_melds([507])


def view_of(hand, gone=()):
    history = tuple(Discard(1, card) for card in gone)
    return View(0, 2, 2, 13, tuple(hand), 52 - len(hand) - len(gone), history)


def test_greedy_lays_the_largest_meld():
    assert greedy.meld(view_of([101, 201, 305, 306, 307, 308, 408])) == [305, 306, 307, 308]
    assert greedy.discard(view_of([101, 201, 305, 306, 411])) == 411


def test_expert_splits_a_run_to_go_out_and_otherwise_holds_its_melds():
    hand = [305, 306, 307, 308, 408]
    assert sorted(expert.melds_to_lay(view_of(hand))) == [[305, 306, 307], [308, 408]]
    assert expert.melds_to_lay(view_of([*hand, 111])) == []


def test_expert_lays_all_it_can_when_the_deck_runs_out():
    hand = [305, 306, 307, 308, 408, 111]
    view = view_of(hand, [card for card in dice.make_deck(13) if card not in hand])
    assert sum(map(len, expert.melds_to_lay(view))) == 5


@pytest.mark.parametrize("spent", [4, 9])
def test_expert_discards_the_card_that_the_deck_is_least_likely_to_match(spent):
    assert expert.discard(view_of([101, 201, 304, 309], [100 + spent])) == 300 + spent


@pytest.mark.slow
def test_the_house_bots_rank_in_order():
    assert share(play("dice", ["greedy", "random"], deals=200)) > 0.55
    assert share(play("dice", ["expert", "greedy"], deals=50)) > 0.8
