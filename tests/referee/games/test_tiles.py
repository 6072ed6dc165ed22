"""The rules of tile rummy, one by one, and the helpers for authors."""

import copy
import random
import re
from collections import Counter

import pytest

from referee.errors import IllegalMoveError, InputError
from referee.games import get_game
from referee.games.tiles import (
    Turn,
    check_play,
    colour,
    extensions,
    find_sets,
    is_set,
    number,
    parse,
    rack_value,
    set_value,
)
from tests.referee.games.tiles_positions import arranged, sets

GAME = get_game("tiles")


def refuse(state, move, reason):
    before = copy.deepcopy(vars(state))
    with pytest.raises(IllegalMoveError, match=re.escape(reason)) as refusal:
        state.apply(move)
    assert vars(state) == before
    assert len(str(refusal.value)) < 1000


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_each_player_draws_14_of_the_106_tiles(seats):
    state = GAME.start("7", seats, GAME.read_options({}))
    assert [len(rack) for rack in state.racks] == [14] * seats
    tiles = Counter(tile for zone in state.zones() for tile in zone.cards)
    assert tiles == {f"{c}{n}": 2 for c in "KBOR" for n in range(1, 14)} | {"J": 2}
    assert state.view(0).pool_size == 106 - 14 * seats


@pytest.mark.parametrize("seats", [1, 5])
def test_two_to_four_play(seats):
    with pytest.raises(InputError, match="2 to 4"):
        GAME.check_bot_count(seats)


@pytest.mark.parametrize(
    ("tiles", "value"),
    [
        ("R5 K5 B5", 15),
        ("O13 R13 K13 B13", 52),
        ("R1 R2 R3", 6),
        ("B1 B2 B3 B4 B5 B6 B7 B8 B9 B10 B11 B12 B13", 91),
        ("R5 J R7", 18),
        ("J R12 R13", 36),
        ("K9 J J R9", 36),
        ("R5 J J", 18),
        ("J J R5", 15),
        ("J R13 J", 39),
        ("J J R1", 3),
        ("J J K1 R1", 4),
    ],
)
def test_a_set_is_worth_its_higher_reading(tiles, value):
    assert set_value(parse(tiles)) == value
    assert is_set(parse(tiles))


@pytest.mark.parametrize(
    ("tiles", "rule"),
    [
        ("R5 R6", "a set has at least three"),
        ("J J", "a set has at least three"),
        ("R5 K5 R5", "a group has"),
        ("K5 B5 O5 R5 J", "a group has"),
        ("R5 R6 R8", "a run counts up"),
        ("R7 R6 R5", "a run counts up"),
        ("R12 R13 R1", "a run counts up"),
        ("R12 R13 J", "a joker counts as the tile in its place, so write this run as J R12 R13"),
        ("J R1 R2", "a joker counts as the tile in its place, so write this run as R1 R2 J"),
        ("R5 J R6", "a joker counts as the tile in its place, so write this run as R5 R6 J"),
        ("R5 K6 R7", "a set is all of one"),
    ],
)
def test_anything_else_is_not_a_set(tiles, rule):
    assert not is_set(parse(tiles))
    refuse(arranged([tiles, "K1"]), sets(tiles), f"{tiles} is not a set: {rule}")


def test_none_draws_one_tile_even_when_a_play_exists():
    state = arranged(["R1 R2 R3", "K1"], pool="B1 B2")
    assert state.apply(None) is None
    assert state.view(0).hand == ("R1", "R2", "R3", "B2")
    assert (state.seat, state.view(1).pool_size, state.view(1).rack_sizes) == (1, 1, (4, 1))


def test_only_the_drawer_learns_the_tile():
    state = arranged(["K9", "R1 R2 R3 K1"], pool="B1")
    for move in (None, sets("R1 R2 R3"), None):
        state.apply(move)
    later = (Turn(1, "play", ("R1", "R2", "R3")), Turn(0, "pass", ()))
    assert state.view(0).history == (Turn(0, "draw", ("B1",)), *later)
    assert state.view(1).history == (Turn(0, "draw", ()), *later)


def test_a_play_adds_a_rack_tile():
    state = arranged(["K1", "K2"], "R1 R2 R3 R4 R5 R6")
    refuse(state, sets("R1 R2 R3/R4 R5 R6"), "at least one tile from the rack")
    refuse(arranged(["K1", "K2"]), [], "at least one tile from the rack")


def test_a_play_adds_only_tiles_that_the_rack_holds():
    state = arranged(["R4 K1", "R5"], "R1 R2 R3")
    refuse(state, sets("R1 R2 R3 R4 R5"), "has R5 beyond what is on the table and on the rack")
    refuse(state, sets("R1 R2 R3/R2 R3 R4"), "has R2 R3 beyond")


def test_every_tile_stays_on_the_table_jokers_too():
    state = arranged(["R6 K1 K2", "K9"], "R5 J R7 R8")
    refuse(state, sets("R5 R6 R7 R8"), "lacks J")
    refuse(state, sets("R6 R7 R8/K1 K2 J"), "lacks R5")
    state.apply(sets("R5 R6 R7 R8/K1 K2 J"))
    assert state.finished == [0]


def test_any_rearrangement_is_allowed():
    state = arranged(["O1 K9", "K8"], "R1 R2 R3/K1 K2 K3/B1 B2 B3")
    move = sets("R1 K1 B1 O1/R2 K2 B2/B3 R3 K3")
    assert state.apply(move) == move
    assert state.view(1).table == tuple(map(tuple, move))
    assert state.view(0).hand == ("K9",)


def test_the_table_is_not_shared_with_the_move_or_the_record():
    state, move = arranged(["R1 R2 R3 K9", "K8"]), sets("R1 R2 R3")
    state.apply(move)[0].clear()
    move[0].clear()
    assert state.view(0).table == (("R1", "R2", "R3"),)


def test_a_first_play_is_worth_at_least_30():
    state = arranged(["R2 R3 R4 K5 B5 O5 R5 B9 J J", "K1"], "K11 K12 K13", opened=False)
    refuse(state, sets("K11 K12 K13/R2 R3 R4/K5 B5 O5 R5"), "K5 B5 O5 R5 makes only 29")
    refuse(state, sets("K11 K12 K13/J J B9"), "at least 30, but J J B9 makes only 27")
    state.apply(sets("B9 J J/K11 K12 K13"))
    assert (state.view(0).opened, state.view(1).opened) == (True, False)
    assert state.view(1).seats_opened == (True, False)


def test_a_first_play_leaves_the_table_as_it_was():
    state = arranged(["K10 B10 O10 R4 R9", "K1"], "R1 R2 R3/J B5 B6/K7 O7 R7", opened=False)
    refuse(state, sets("R1 R2 R3 R4/J B5 B6/K7 O7 R7/K10 B10 O10"), "changes R1 R2 R3")
    refuse(state, sets("R1 R2 R3/B5 B6 J/K7 O7 R7/K10 B10 O10"), "changes J B5 B6")
    state.apply(sets("K10 B10 O10/R7 K7 O7/J B5 B6/R1 R2 R3"))
    state.apply(None)
    state.apply(sets("K10 B10 O10/R7 K7 O7/J B5 B6/R1 R2 R3 R4"))
    assert state.view(0).hand == ("R9",)


def test_a_first_play_may_repeat_a_set_of_the_table():
    state = arranged(["R9 R10 R11 K1", "K1"], "R9 R10 R11", opened=False)
    state.apply(sets("R9 R10 R11/R9 R10 R11"))
    assert state.view(0).hand == ("K1",)


def test_the_first_to_empty_their_rack_collects_the_others():
    state = arranged(["R1 R2 R3", "K5", "B13 B3", "O1 O2"])
    state.apply(sets("R1 R2 R3"))
    assert (state.asked, state.payoffs()) == (None, [24, -5, -16, -3])
    refuse(state, None, "the game is over")


def test_a_joker_on_the_rack_costs_30():
    state = arranged(["R1 R2 R3", "J K5"])
    state.apply(sets("R1 R2 R3"))
    assert state.payoffs() == [35, -35]


def test_the_game_is_blocked_only_when_everyone_passes_in_turn():
    state = arranged(["R4 K9", "K2", "K13"], "R1 R2 R3", pool="B1")
    for move in (None, None, None, sets("R1 R2 R3 R4"), None, None, None):
        assert state.asked == "turn"
        state.apply(move)
    assert (state.asked, state.payoffs()) == (None, [-8, 19, -11])


def test_drawing_the_last_tile_is_not_a_pass():
    state = arranged(["K9", "K2"], pool="B1")
    state.apply(None)
    state.apply(None)
    assert state.asked == "turn"
    state.apply(None)
    assert (state.asked, state.rounds) == (None, 2)


@pytest.mark.parametrize(
    ("racks", "plain", "play_on"),
    [
        (["K9", "K2"], [-7, 7], [-1, 1]),
        (["K2", "R2"], [0, 0], [0, 0]),
        (["K2", "K8", "R2"], [3, -6, 3], [1, -2, 1]),
        (["K9", "K2", "R2", "J"], [-7, 18, 17, -28], [-1, 2, 2, -3]),
    ],
)
def test_in_a_blocked_game_the_lowest_racks_win(racks, plain, play_on):
    for option, payoffs in ((False, plain), (True, play_on)):
        state = arranged(racks, pool="", play_on=option)
        for _ in racks:
            state.apply(None)
        assert (state.asked, state.payoffs()) == (None, payoffs)


def test_with_play_on_the_others_go_on_for_places():
    state = arranged(["R6", "R4", "K1", "R5"], "R1 R2 R3", pool="", play_on=True)
    seats = []
    for move in ("", "R1 R2 R3 R4", "", "R1 R2 R3 R4 R5", "R1 R2 R3 R4 R5 R6"):
        seats.append(state.seat)
        state.apply(sets(move) or None)
    assert seats == [0, 1, 2, 3, 0]
    assert (state.asked, state.payoffs()) == (None, [-1, 3, -3, 1])
    assert state.view(2).finished == (1, 3, 0)


def test_with_play_on_a_seat_that_is_out_is_skipped_and_need_not_pass():
    state = arranged(["R4", "K9", "K1"], "R1 R2 R3", pool="B1", play_on=True)
    seats = []
    for move in (sets("R1 R2 R3 R4"), None, None, None):
        seats.append((state.rounds, state.seat))
        state.apply(move)
    assert seats == [(1, 0), (1, 1), (1, 2), (2, 1)]
    assert (state.asked, state.payoffs()) == (None, [2, -2, 0])


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("draw", "'draw' is not a table"),
        (False, "False is not a table"),
        ({}, "{} is not a table"),
        (["R1", "R2", "R3"], "'R1' is not a list of tiles"),
        ([[]], "an empty list is not a set"),
        ([["r1", "R2", "R3"]], "'r1' is not a tile"),
        ([[["R1"], "R2", "R3"]], "['R1'] is not a tile"),
        ([["R1" * 9999]], "is not a tile"),
        ([["J"] * 100], "J J ... is not a set"),
        ([["R1", "R2", "R3"]] * 100_000, "more than the game's 106 tiles"),
    ],
    ids=range(10),
)
def test_a_move_of_the_wrong_shape_is_named(move, reason):
    state = arranged(["R1 R2 R3", "K1"])
    refuse(state, move, reason)
    with pytest.raises(IllegalMoveError, match=re.escape(reason)):
        check_play([], state.racks[0], move)


@pytest.mark.parametrize("helper", [parse, colour, number, lambda tile: rack_value([tile])])
@pytest.mark.parametrize("tile", ["R0", "R14", "X5", "J1", "5"])
def test_helpers_name_what_is_not_a_tile(helper, tile):
    with pytest.raises(InputError, match=f"'{tile}' is not a tile"):
        helper(tile)


def test_found_sets_and_extensions_are_legal_and_none_is_missed():
    chance, extended = random.Random(3), 0
    deck = [f"{c}{n}" for c in "KBOR" for n in (1, 2, 3, 4, 11, 12, 13)] + ["J"] * 2
    for _ in range(40):
        rack = chance.sample(deck, 12)
        found = find_sets(rack)
        for tiles in found:
            assert sorted(check_play([], rack, [tiles])) == sorted(tiles)
            options = extensions([tiles], deck)
            assert all(check_play([tiles], deck, [longer]) == [t] for _, t, longer in options)
            fitting = {t for t in deck if is_set([*tiles, t]) or is_set([t, *tiles])}
            assert {tile for _, tile, _ in options} == fitting
            extended += len(options)
        for _ in range(200):
            tiles = chance.sample(rack, 3)
            if "J" not in tiles and is_set(tiles):
                assert sorted(tiles) in map(sorted, found)
    assert extended
