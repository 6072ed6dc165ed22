"""What makes a new table a legal play."""

from collections import Counter
from collections.abc import Iterable, Sequence

from referee.errors import IllegalMoveError, InputError
from referee.games.tiles._sets import value_of_set, why_no_set
from referee.games.tiles._tiles import (
    DECK,
    Table,
    by_colour,
    checked_tile,
    checked_tiles,
    names,
    tally,
)
from referee.narration import join, phrase
from referee.wording import brief

OPENING_VALUE = 30
_SHAPE = "a move is None to draw, or the whole new table as a list of sets, each a list of tiles"
_LONGEST_QUOTED = 16


def read_table(table: object, error: type[InputError] = InputError) -> list[list[str]]:
    """A fresh copy of anything that is a list of valid sets."""
    shape = _SHAPE if error is IllegalMoveError else "a table is a list of lists of tiles"
    if not isinstance(table, list | tuple):
        raise error(f"{shape}; {brief(table)} is not a table")
    sets, size = [], 0
    for tiles in table:
        if not isinstance(tiles, list | tuple):
            raise error(f"{shape}; {brief(tiles)} is not a list of tiles")
        size += len(tiles)
        if size > len(DECK):
            raise error(f"the table holds more than the game's {len(DECK)} tiles")
        copy = [checked_tile(tile, error) for tile in tiles]
        if not value_of_set(tuple(copy)):
            quoted = join(
                "", [names(copy[:_LONGEST_QUOTED]), " ..." * (len(copy) > _LONGEST_QUOTED)]
            )
            raise error(phrase("{} is not a set: {}", quoted or "an empty list", why_no_set(copy)))
        sets.append(copy)
    return sets


def check_play(
    table: Table,
    rack: Iterable[str],
    new_table: Table,
    opened: bool = True,
    opening: int = OPENING_VALUE,
) -> list[str]:
    """The rack tiles that a play places. Raises IllegalMoveError as the referee would.

    >>> check_play([["R5", "R6", "R7"]], ["R8", "K1"], [["R5", "R6", "R7", "R8"]])
    ['R8']
    """
    return placed_tiles(
        read_table(table),
        checked_tiles(rack),
        read_table(new_table, IllegalMoveError),
        opened,
        opening,
    )


def placed_tiles(
    table: Table, rack: Sequence[str], new_table: Table, opened: bool, opening: int = OPENING_VALUE
) -> list[str]:
    """`check_play` for tables that `read_table` has already checked."""
    before, after = tally(table), tally(new_table)
    if missing := before - after:
        raise IllegalMoveError(
            phrase(
                "every tile on the table must stay on it, but the new table lacks {}",
                _names(missing),
            )
        )
    placed = after - before
    if foreign := placed - Counter(rack):
        raise IllegalMoveError(
            phrase(
                "the new table has {} beyond what is on the table and on the rack {}",
                _names(foreign),
                names(by_colour(rack)),
            )
        )
    if not placed:
        raise IllegalMoveError("a play must add at least one tile from the rack")
    if not opened:
        _check_opening(table, new_table, opening)
    return by_colour(placed.elements())


def _check_opening(table: Table, new_table: Table, opening: int) -> None:
    if changed := sets_only_in(table, new_table):
        raise IllegalMoveError(
            phrase(
                "a first play must leave the table's sets as they are, but this one changes {}",
                names(changed[0]),
            )
        )
    laid = sets_only_in(new_table, table)
    value = sum(value_of_set(tuple(tiles)) for tiles in laid)
    if value < opening:
        raise IllegalMoveError(
            phrase(
                "a first play must be worth at least {}, but {} makes only {}",
                opening,
                join(" and ", map(names, laid)),
                value,
            )
        )


def sets_only_in(table: Table, other: Table) -> list[Sequence[str]]:
    """The sets of `table` that `other` lacks. A set is its tiles and its value, in any order."""
    unmatched = Counter(map(_set_key, other))
    extra = []
    for tiles in table:
        identity = _set_key(tiles)
        unmatched[identity] -= 1
        if unmatched[identity] < 0:
            extra.append(tiles)
    return extra


def _set_key(tiles: Sequence[str]) -> tuple[int, tuple[str, ...]]:
    return value_of_set(tuple(tiles)), tuple(sorted(tiles))


def _names(tiles: Counter[str]) -> str:
    return names(by_colour(tiles.elements()))
