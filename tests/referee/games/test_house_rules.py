"""The options that vary rummy, joker and tiles. test_every_game.py plays the ends of each."""

from collections import Counter
from itertools import combinations

import pytest

from referee.errors import IllegalMoveError
from referee.folders import game_file, house_bots
from referee.games import get_game, joker, rummy, tiles
from referee.games.rummy._melds import winning_masks
from referee.learning import action_mask, encode
from referee.match import Match
from referee.records.replay import positions
from tests.playing import play, sandboxed
from worker.seats.matches import play_sandboxed

FIVES = [4, 17, 30, 43]


@pytest.mark.parametrize(("ace_high", "wrap"), [(1, 0), (0, 0), (1, 1), (0, 1)])
def test_the_place_of_the_ace_in_rummy(ace_high, wrap):
    for run, wins in ([0, 1, 2], True), ([11, 12, 0], ace_high), ([12, 0, 1], wrap):
        assert rummy.is_winning(run + FIVES, ace_high, wrap) == wins
        state = get_game("rummy").start("7", 2, {"ace_high": ace_high, "wrap": wrap})
        state.apply(1)
        state.hands[0][:] = [*run, *FIVES, 50]
        state.apply(50)
        assert (state.asked is None) == wins
    runs_of_four = [
        run
        for run in combinations(range(13), 4)
        if sum(1 << card for card in (*run, 39, 40, 41)) in winning_masks(ace_high, wrap)
    ]
    assert len(runs_of_four) == 10 + ace_high + 2 * wrap


@pytest.mark.parametrize("name", ["rummy", "joker"])
@pytest.mark.parametrize("last", [1, 2])
def test_a_game_ends_with_its_last_round_and_its_views_agree(name, last):
    record = play(name, ["random"] * 2, options={"last_round": last})
    assert [game.rounds for game in record.results.games] == [last, last]
    for state, _ in positions(record.match, record.results.games[0]):
        assert (state.view(0).asked, state.view(0).turn) == (state.asked, state.seat)


@pytest.mark.parametrize(("name", "jokers"), [("joker", 0), ("joker", 3), ("tiles", 1)])
def test_the_number_of_jokers_changes_the_deck_but_not_the_encoding(name, jokers):
    usual, state = (
        get_game(name).start("7", 2, {"play_on": 0} | o) for o in ({}, {"jokers": jokers})
    )
    assert Counter(card for zone in state.zones() for card in zone.cards)["J"] == jokers
    for function in encode, action_mask:
        assert function(state.view(0)).shape == function(usual.view(0)).shape


def test_the_opening_value():
    view = joker.View(0, 1, ("S4", "S5", "S6", "H1"), (), (), 30, (4, 11), (False, False), 1, ())
    for opening, steps in (15, 1), (16, 0):
        view.opening = opening
        assert len(joker.legal_steps(view)) == steps
    rack = ["R11", "R12", "R13"]
    assert tiles.best_play([], rack, False, 36) == [rack]
    assert tiles.best_play([], rack, False, 37) is None
    state = get_game("tiles").start("7", 2, {"play_on": 0, "opening": 37})
    state.racks[0][:3] = rack
    with pytest.raises(IllegalMoveError, match="at least 37"):
        state.apply([rack])


def test_a_default_that_is_spelt_out_changes_no_digest():
    plain = play("rummy", ["greedy"] * 2)
    spelt = play("rummy", ["greedy"] * 2, options={"ace_high": "yes", "last_round": 150})
    assert (plain.match.options, spelt.dump()) == ({}, plain.dump())


def test_a_sandboxed_bot_sees_the_house_rules(fork_servers):
    bot = """
from referee.search import legal_moves
def act(view):
    assert (view.wrap, view.last_round, type(view.history)) == (True, 2, tuple)
    return legal_moves(view)[0]
"""
    match = Match(get_game("rummy"), 2, "7", 1, {"wrap": True, "last_round": 2})
    assert play_sandboxed(match, [sandboxed(fork_servers, bot) for _ in "ab"]).fouls == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("rummy", {"ace_high": False, "wrap": True, "last_round": 30}),
        ("joker", {"opening": 50, "jokers": 3, "last_round": 30}),
        ("joker", {"opening": 1, "jokers": 0}),
        ("tiles", {"opening": 50, "jokers": 0}),
        ("tiles", {"opening": 1, "jokers": 1}),
    ],
)
def test_the_starter_and_every_house_bot_play_legally(name, options):
    game = get_game(name)
    for bot in (game_file(game, "starter.py").read_text(), *house_bots(game)):
        record = play(name, [bot, "greedy"], options=options)
        assert record.results.fouls == []
        for state, _ in positions(record.match, record.results.games[0]):
            numbers = encode(state.view(state.seat))
            assert 0 <= numbers.min() <= numbers.max() <= 1
