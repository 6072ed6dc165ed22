"""`best_play` against known answers and against a search that shares no code with it."""

import json
import random
from collections import Counter
from functools import cache
from itertools import combinations, permutations
from pathlib import Path

import pytest

from referee.errors import InputError
from referee.games.tiles import best_play, check_play, find_sets, parse, rack_value, set_value
from tests.referee.games.tiles_positions import sets
from tests.referee.sizes import slow_unless

CASES = Path(__file__).parents[3].parent / "shared/cases/tiles.json"


def deck(colours="KBOR", numbers=range(1, 14), jokers=2):
    return [f"{colour}{n}" for colour in colours for n in numbers] * 2 + ["J"] * jokers


@cache
def all_sets():
    """Each set as sorted tiles, with the most that it can be worth."""
    shapes = [
        [f"{colour}{n}" for colour in colours]
        for n in range(1, 14)
        for size in (3, 4)
        for colours in combinations("KBOR", size)
    ] + [
        [f"{colour}{n}" for n in range(low, high + 1)]
        for colour in "KBOR"
        for low in range(1, 12)
        for high in range(low + 2, 14)
    ]
    values = Counter()
    for shape in shapes:
        value = sum(int(tile[1:]) for tile in shape)
        for jokers in range(3):
            for real in combinations(shape, len(shape) - jokers):
                tiles = tuple(sorted([*real, *"J" * jokers]))
                values[tiles] = max(values[tiles], value)
    return values


def brute_force(table, rack, opened):
    """The most tiles that can be placed and, with that many, their highest value on a rack."""
    fixed = [tile for tiles in table for tile in tiles] if opened else []
    pool = Counter(fixed + rack)
    present = set(pool)
    parts = [
        (Counter(tiles), value)
        for tiles, value in all_sets().items()
        if present.issuperset(tiles) and Counter(tiles) <= pool
    ]

    @cache
    def points(tiles):
        """The most that the tiles are worth when all lie in sets; negative if they cannot."""
        if not tiles:
            return 0
        held = Counter(tiles)
        splits = (
            value + points(tuple(sorted((held - part).elements())))
            for part, value in parts
            if tiles[0] in part and part <= held
        )
        return max(splits, default=-10_000)

    for size in range(len(rack), 0, -1):
        values = [
            rack_value(chosen)
            for chosen in set(combinations(sorted(rack), size))
            if points(tuple(sorted([*fixed, *chosen]))) >= (0 if opened else 30)
        ]
        if values:
            return size, max(values)
    return 0, 0


def placed_by_best_play(table, rack, opened=True):
    new_table = best_play(table, rack, opened)
    return [] if new_table is None else check_play(table, rack, new_table, opened)


def position(chance, tiles, set_count, rack_size):
    table = []
    for _ in range(set_count):
        if found := find_sets(chance.sample(tiles, min(len(tiles), 14))):
            table.append(chance.choice(found))
            for tile in table[-1]:
                tiles.remove(tile)
    return table, chance.sample(tiles, min(len(tiles), rack_size))


def small_position(seed):
    """Few colours or few numbers, so that the tiles have much to do with each other."""
    chance = random.Random(seed)
    colours, span = chance.choice([("KBOR", 2), ("KBOR", 4), ("KBO", 5), ("KB", 7), ("R", 13)])
    low = chance.randint(1, 14 - span)
    tiles = deck(colours, range(low, low + span), chance.choice([0, 1, 2, 2]))
    return position(chance, tiles, chance.randint(0, 2), chance.randint(1, 7))


@pytest.mark.parametrize(
    ("opened", "cases"), [(True, 30), slow_unless(False, True, 300), (False, 300)]
)
def test_it_agrees_with_brute_force(opened, cases):
    seen = Counter()
    for seed in range(cases):
        table, rack = small_position(seed)
        placed = placed_by_best_play(table, rack, opened)
        assert (len(placed), rack_value(placed)) == brute_force(table, rack, opened), (table, rack)
        seen[bool(placed), "J" in placed] += 1
    assert len(seen) == 3
    assert min(seen.values()) >= cases // 30


@pytest.mark.skipif(not CASES.exists(), reason="the file of cases is absent")
def test_it_agrees_with_the_cases():
    cases = json.loads(CASES.read_text())["positions"]
    assert cases
    for case in cases:
        table, rack = [parse(tiles) for tiles in case["table"]], parse(case["rack"])
        assert len(placed_by_best_play(table, rack)) == case["most_tiles"], case


def test_it_finds_a_planted_way_out_on_large_tables():
    chance = random.Random(1)
    for _ in range(25):
        table, _ = position(chance, deck(), chance.randint(6, 24), 0)
        rack = [tile for tiles in table[:4] for tile in tiles]
        assert sorted(placed_by_best_play(table[4:], rack)) == sorted(rack)


def test_it_arranges_the_whole_deck():
    assert len(placed_by_best_play([], deck(), opened=False)) == 106


def test_set_value_agrees_with_the_list_of_all_sets():
    for tiles in set(combinations(sorted(deck("KBO", (1, 2, 12, 13))), 3)):
        assert max(map(set_value, permutations(tiles))) == all_sets()[tiles]


@pytest.mark.parametrize(
    ("table", "rack", "opened", "most"),
    [
        ("K5 B5 O5 J", "R5", True, 0),  # The freed joker would have nowhere to go.
        ("K5 B5 O5 R5", "J", True, 0),
        ("K5 B5 O5 R5", "J J", True, 2),
        ("K5 B5 O5 R5/K5 B5 O5 R5", "J", True, 1),  # Three groups of one number.
        ("R1 R2 R3 R4 R5 R6 R7 R8 R9 R10 R11 R12 R13", "J", True, 1),
        ("R10 R11 R12 R13", "J", True, 1),
        ("R11 R12 R13", "J J", True, 2),
        ("R3 R4 R5/R3 R4 R5", "R6 R6 R7 R7 J J", True, 6),
        ("", "J J", True, 0),
        ("R1 R2 R3", "", True, 0),
        ("", "R9 J J", False, 3),  # As a run, 30; as a group, only 27.
        ("", "R8 J J", False, 0),
        ("", "R1 R2 R3 R4 K10 B10 J", False, 7),
        ("", "R1 R2 R4 R5 K10 B10 J", False, 3),  # The longer play is worth only 15.
        ("R7 R8 R9", "R10 R11 K10 B10", False, 3),
    ],
)
def test_corners(table, rack, opened, most):
    assert len(placed_by_best_play(sets(table), parse(rack), opened)) == most


def test_it_leaves_its_arguments_alone():
    table, rack = [parse("R1 R2 R3")], parse("R4 K11 K12 K13")
    for opened in (True, False):
        for tiles in best_play(table, rack, opened):
            tiles.clear()
    assert (table, rack) == ([parse("R1 R2 R3")], parse("R4 K11 K12 K13"))


@pytest.mark.parametrize(
    ("table", "rack", "cause"),
    [
        ([], ["R14"], "'R14' is not a tile"),
        ([], "R5 R6 R7", "expected a list of tiles"),
        ([], None, "expected a list of tiles"),
        (["R5 R6 R7"], ["R8"], "is not a list of tiles"),
        ([["R5", "R6"]], ["R7"], "R5 R6 is not a set"),
        ([["R5", "R6", "J"]], ["J", "J"], "3 of J"),
    ],
)
def test_bad_input_is_named(table, rack, cause):
    with pytest.raises(InputError, match=cause):
        best_play(table, rack)
