"""The play that places the most tiles."""

from collections import Counter
from collections.abc import Iterable, Sequence

from referee.errors import InputError
from referee.games.tiles._plays import OPENING_VALUE, read_table
from referee.games.tiles._search import Solution, solve
from referee.games.tiles._tiles import COPIES, HIGHEST, JOKER_PENALTY, Table, checked_tiles, tally

# Larger than any rack's value, so that value only breaks ties between equal counts.
TILE_COST = 1000
MOST_TILES = tuple(TILE_COST + value for value in (JOKER_PENALTY, *range(1, HIGHEST + 1)))


def best_play(
    table: Table, rack: Iterable[str], opened: bool = True, opening: int = OPENING_VALUE
) -> list[list[str]] | None:
    """The new table that places the most rack tiles, or None when there is no play.

    Of several such, it leaves the rack of least value. Unless `opened`, it is a legal first play.

    >>> best_play([["R4", "R5", "R6", "R7"]], ["K7", "J", "R3", "B1"])
    [['R3', 'R4', 'R5', 'R6'], ['K7', 'R7', 'J']]
    >>> best_play([], ["R1", "R2", "R3"], opened=False) is None
    True
    """
    return cheapest_play(*_checked(table, rack), opened, MOST_TILES, opening).sets


def can_go_out(table: Table, rack: Iterable[str]) -> bool:
    """Whether a seat that has opened can place its whole rack. Far quicker than `best_play`.

    >>> can_go_out([["R4", "R5", "R6", "R7"]], ["K7", "B7"]), can_go_out([], ["K7", "B7"])
    (True, False)
    """
    sets, held = _checked(table, rack)
    return solve(tally([*sets, held]), Counter(), MOST_TILES).sets is not None


def _checked(table: Table, rack: Iterable[str]) -> tuple[Table, list[str]]:
    sets, held = read_table(table), checked_tiles(rack)
    for tile, copies in tally([*sets, held]).items():
        if copies > COPIES:
            raise InputError(f"the table and rack hold {copies} of {tile}, but the game has two")
    return sets, held


def cheapest_play(
    table: Table,
    rack: Sequence[str],
    opened: bool,
    costs: Sequence[int],
    opening: int = OPENING_VALUE,
) -> Solution:
    """The play that leaves the cheapest rack. Its `sets` are None if it places no tile."""
    if opened:
        sets, effort = solve(tally(table), Counter(rack), costs)
        places_any = sets is not None and sum(map(len, sets)) > sum(map(len, table))
        return Solution(sets if places_any else None, effort)
    sets, effort = solve(Counter(), Counter(rack), costs, opening)
    return Solution([*map(list, table), *sets] if sets else None, effort)
