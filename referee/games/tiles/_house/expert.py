"""Holds its tiles back, and draws, until it can go out in one play.

A tile on the table serves everyone, while a tile on the rack serves its owner just as well and
nobody else. So it plays only to open, to go out, or to cut its loss when the end is near.
"""

# With the default options it plays as the file with this hash did. Delete this when it does not.
# fdc19c7a6284fc9ee30fdd19dfc8f74891fdd475854ac3821ecfcfb6b76f27e0

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from referee.games.tiles import (
    JOKER,
    TilesView,
    best_play,
    extensions,
    find_sets,
    rack_value,
    set_value,
)
from referee.games.tiles._best import MOST_TILES
from referee.games.tiles._search import solve
from referee.games.tiles._tiles import Table, deck, tally, without

# A rival with this few tiles is close enough to open for, and then to shed everything for.
OPEN_AT = 8
SHED_AT = 1
LAST_ROUNDS = 2
# The search steps that a game may spend on sparring once the pool is empty: about 0.3 s.
SPARRING_EFFORT = 100_000
EFFORT_OF_A_CALL = 200

effort = 0


def newgame(you: int, hand: list[str]) -> None:
    global effort
    effort = 0


def turn(view: TilesView) -> Table | None:
    rivals = [size for seat, size in enumerate(view.rack_sizes) if size and seat != view.you]
    way_out = arrangement(view.table, view.hand)
    if not view.opened:
        ending = min(rivals) <= OPEN_AT or view.pool_size <= LAST_ROUNDS * (len(rivals) + 1)
        return opening(view, min(rivals)) if way_out or ending else None
    if way_out:
        return way_out
    if not view.pool_size and len(rivals) == 1:
        return spar(view)
    if not view.pool_size or min(rivals) <= SHED_AT:
        return best_play(view.table, view.hand)
    return None


def arrangement(table: Table, rack: Sequence[str]) -> Table | None:
    """A table that takes the whole rack. Far quicker to settle than the best play."""
    global effort
    solution = solve(tally([*table, rack]), Counter(), MOST_TILES)
    effort += solution.effort + EFFORT_OF_A_CALL
    return solution.sets


def opening(view: TilesView, nearest: int) -> Table | None:
    """The fewest tiles that open, and no joker if that can be helped."""
    fullest = best_play(view.table, view.hand, opened=False, opening=view.opening)
    if fullest is None or nearest <= SHED_AT:
        return fullest
    laid = fullest[len(view.table) :]
    if sum(map(len, laid)) == len(view.hand):
        return fullest
    naturals = [tile for tile in view.hand if tile != JOKER]
    laid = best_play([], naturals, opened=False, opening=view.opening) or laid
    # No five sets are worth under 30, so no usual opening needs more.
    for size in range(1, 6):
        enough = [c for c in combinations(laid, size) if sum(map(set_value, c)) >= view.opening]
        if enough:
            return [*view.table, *min(enough, key=lambda sets: tally(sets).total())]
    return fullest


def spar(view: TilesView) -> Table | None:
    """With the pool empty and one rival, its rack is known: get below it, but keep it in."""
    theirs = without(deck(view.jokers), tally([*view.table, view.hand]).elements())
    if effort < SPARRING_EFFORT and not arrangement(view.table, theirs):
        table: Table = view.table
        rack = list(view.hand)
        while rack_value(rack) >= rack_value(theirs) and (step := safe_step(table, rack, theirs)):
            table, rack = step[0], without(rack, step[1])
        if len(rack) < len(view.hand):
            return table
        if rack_value(rack) < rack_value(theirs):
            return None
    return best_play(view.table, view.hand)


def safe_step(table: Table, rack: list[str], theirs: list[str]) -> tuple[Table, list[str]] | None:
    """The most valuable set or extension that does not let the rival out, and its tiles."""
    real = [tile for tile in rack if tile != JOKER]
    steps: list[tuple[Table, list[str]]] = [([*table, tiles], tiles) for tiles in find_sets(real)]
    for index, tile, longer in extensions(table, real):
        steps.append(([*table[:index], longer, *table[index + 1 :]], [tile]))
    steps.sort(key=lambda step: -rack_value(step[1]))
    for step in steps:
        if effort >= SPARRING_EFFORT:
            break
        if not arrangement(step[0], theirs):
            return step
    return None
