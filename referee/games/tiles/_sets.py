"""Groups and runs: what is one, what it is worth, and which ones some tiles can make."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations

from referee.games.tiles._tiles import COLOURS, HIGHEST, JOKER, NUMBERS, Table, checked_tiles

SHORTEST = 3
ROWS = [[f"{colour}{n}" for n in range(1, HIGHEST + 1)] for colour in COLOURS]
_COLUMNS = list(zip(*ROWS, strict=True))


@lru_cache(maxsize=4096)
def value_of_set(tiles: tuple[str, ...]) -> int:
    """`set_value` without its check of the argument."""
    size = len(tiles)
    real = [(place, tile) for place, tile in enumerate(tiles) if tile != JOKER]
    if size < SHORTEST or not real:
        return 0
    colours = {tile[0] for _, tile in real}
    numbers = {NUMBERS[tile] for _, tile in real}
    starts = {NUMBERS[tile] - place for place, tile in real}
    as_group = as_run = 0
    if len(numbers) == 1 and len(colours) == len(real) and size <= len(COLOURS):
        as_group = size * min(numbers)
    if len(colours) == len(starts) == 1 and 1 <= (start := min(starts)) <= HIGHEST + 1 - size:
        as_run = sum(range(start, start + size))
    return max(as_group, as_run)


def why_no_set(tiles: Sequence[str]) -> str:
    """The rule that the tiles break. They must not be a valid set."""
    real = [tile for tile in tiles if tile != JOKER]
    if len(tiles) < SHORTEST:
        return "a set has at least three tiles"
    if len({NUMBERS[tile] for tile in real}) == 1 and len(real) > 1:
        return "a group has three or four tiles, all of different colours"
    if len({tile[0] for tile in real}) == 1:
        if run := _with_jokers_moved(real, len(tiles)):
            return f"a joker counts as the tile in its place, so write this run as {' '.join(run)}"
        return "a run counts up by one, from 1 at the lowest to 13 at the highest"
    return "a set is all of one number or all of one colour"


def _with_jokers_moved(real: list[str], size: int) -> list[str]:
    """A run of this size with the real tiles in their given order, if jokers can complete one.

    >>> _with_jokers_moved(["R12", "R13"], 3), _with_jokers_moved(["R2", "R1"], 3)
    (['J', 'R12', 'R13'], [])
    """
    start = min(NUMBERS[real[0]], HIGHEST + 1 - size)
    run = [t if (t := f"{real[0][0]}{start + n}") in real else JOKER for n in range(size)]
    return run if start >= 1 and [tile for tile in run if tile != JOKER] == real else []


def set_value(tiles: Iterable[str]) -> int:
    """What a set counts towards an opening, at its higher reading; 0 if it is not a set.

    >>> set_value(["R5", "J", "J"]), set_value(["J", "J", "R5"]), set_value(["R5", "R6"])
    (18, 15, 0)
    """
    return value_of_set(tuple(checked_tiles(tiles)))


def is_set(tiles: Iterable[str]) -> bool:
    """Whether the tiles are a group, or a run in rising order.

    >>> is_set(["R5", "J", "R7"]), is_set(["R5", "K5", "B5"]), is_set(["R12", "R13", "R1"])
    (True, True, False)
    """
    return set_value(tiles) > 0


def find_sets(tiles: Iterable[str]) -> list[list[str]]:
    """The sets that the tiles can make, each on its own, the most valuable first.

    A joker is used only in the place of a tile that is missing.

    >>> find_sets(["R5", "R6", "R7", "K7", "B7", "O1"])
    [['K7', 'B7', 'R7'], ['R5', 'R6', 'R7']]
    """
    held = checked_tiles(tiles)
    found = dict.fromkeys(sets_within(set(held), held.count(JOKER)))
    return [list(each) for each in sorted(found, key=value_of_set, reverse=True)]


def sets_within(held: set[str], jokers: int) -> Iterator[tuple[str, ...]]:
    for column in _COLUMNS:
        real = list(filter(held.__contains__, column))
        if len(real) + jokers < SHORTEST:
            continue
        for used in range(min(jokers, len(COLOURS) - len(real)) + 1):
            for size in range(max(SHORTEST - used, 1), len(real) + 1):
                yield from (part + (JOKER,) * used for part in combinations(real, size))
    for tiles in ROWS:
        row = tuple([tile if tile in held else JOKER for tile in tiles])
        for start in range(HIGHEST - SHORTEST + 1):
            for end in range(start + SHORTEST, HIGHEST + 1):
                run = row[start:end]
                if run.count(JOKER) > jokers:
                    break
                if value_of_set(run):
                    yield run


def extensions(table: Table, rack: Iterable[str]) -> list[tuple[int, str, list[str]]]:
    """Each way to add one tile to a set: the set's index, the tile and the longer set.

    >>> extensions([["K1", "K2", "K3"], ["K9", "B9", "O9"]], ["R9", "K4", "K5"])
    [(0, 'K4', ['K1', 'K2', 'K3', 'K4']), (1, 'R9', ['K9', 'B9', 'O9', 'R9'])]
    """
    held = dict.fromkeys(checked_tiles(rack))
    each_set = (additions(tuple(checked_tiles(tiles))) for tiles in table)
    return [
        (index, tile, list(longer))
        for index, options in enumerate(each_set)
        for tile, longer in options
        if tile in held
    ]


@lru_cache(maxsize=1024)
def additions(tiles: tuple[str, ...]) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """Each tile that fits the set, with the longer set. The joker comes last."""
    real = next((tile for tile in tiles if tile != JOKER), JOKER)
    found = []
    for tile, number in NUMBERS.items():
        if tile == JOKER or tile[0] == real[0] or number == NUMBERS[real]:
            after, before = (*tiles, tile), (tile, *tiles)
            if value_of_set(after):
                found.append((tile, after))
            # A group has no order, so adding at its front would repeat the same set.
            if value_of_set(before) not in (0, value_of_set(after)):
                found.append((tile, before))
    return tuple(found)
