"""The exact search behind `best_play`: a dynamic programme over the numbers 1 to 13.

After van Rijn, Takes and Vis, "The Complexity of Rummikub Problems". Once the tiles up to some
number are settled, all that matters is each colour's open runs, the jokers in hand and the points
that an opening still lacks. After each number, a state is dropped when another with the same
jokers is at least as good in every respect.

Two kinds of table are never tried, since another is always as good:
- A joker in a run while the tile it stands for is in a group (swap them) or on the rack (put the
  tile in, and the joker at an end).
- A joker that leads a run from below 9. It can go to the far end instead, or, if the run reaches
  13, to the far end of the first three tiles, split off.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from referee.games.tiles._sets import ROWS, SHORTEST
from referee.games.tiles._steps import (
    NO_RUNS,
    OFFER_BITS,
    PAST_THE_END,
    RUNS_BITS,
    GroupStep,
    Supply,
    group_steps,
    run_steps,
    unary,
)
from referee.games.tiles._tiles import COLOURS, HIGHEST, JOKER, by_colour

_LOWEST_LEADING_JOKER = 9
_HALF_BITS = 2 * RUNS_BITS
_HALF = unary(_HALF_BITS)
_POINTS_SHIFT = 2 * _HALF_BITS

_Path: TypeAlias = "tuple[int, _Path, tuple[int, ...], tuple[int, ...], GroupStep] | tuple[int]"
"""The cost so far; then the path before, the tiles laid in runs by each half, and the groups."""
_Layer: TypeAlias = "list[dict[int, _Path]]"
"""By jokers in hand, the cheapest path to each state: four summaries and the points lacking."""
_HalfStep: TypeAlias = tuple[int, int, int, int, tuple[int, ...]]
"""Two colours' run steps as one: jokers reserved, jokers used, summaries, offers, tiles laid."""


class Solution(NamedTuple):
    sets: list[list[str]] | None
    """None when the tiles cannot be arranged."""
    effort: int
    """Steps tried: a measure of CPU time for a bot, which has no clock."""


def solve(
    must: Counter[str], may: Counter[str], costs: Sequence[int], opening_value: int = 0
) -> Solution:
    """Arrange all of `must`, and of `may` whatever leaves the least cost behind.

    `costs[n]` is for a tile of number n, and is positive. `costs[0]` is for a joker, and may be
    anything. No tile may occur more than twice in all.
    """
    have = [
        [must.get(tile, 0) + may.get(tile, 0) for tile in row] + [PAST_THE_END] * 2 for row in ROWS
    ]
    start = sum(NO_RUNS << RUNS_BITS * colour for colour in range(len(COLOURS)))
    layer: _Layer = [{} for _ in range(must[JOKER] + may[JOKER] + 1)]
    layer[-1][start | unary(opening_value) << _POINTS_SHIFT] = (0,)
    effort = 0
    for at in range(HIGHEST):
        supplies = [
            (must.get(row[at], 0), copies[at], copies[at + 1], copies[at + 2])
            for row, copies in zip(ROWS, have, strict=True)
        ]
        layer, tried = _advance(layer, at + 1, supplies, costs[at + 1])
        effort += tried
    endings = [
        (path[0] + kept * costs[0], path)
        for kept, paths in enumerate(layer[: may[JOKER] + 1])
        for state, path in paths.items()
        if not state >> _POINTS_SHIFT
    ]
    if not endings:
        return Solution(None, effort)
    return Solution(_build(min(endings, key=lambda ending: ending[0])[1], have), effort)


def _advance(layer: _Layer, number: int, supplies: list[Supply], cost: int) -> tuple[_Layer, int]:
    """Settle the tiles of one number in every way, from every state."""
    following: _Layer = [{} for _ in layer]
    copies, tried = sum(supply[1] for supply in supplies), 0
    for jokers, paths in enumerate(layer):
        lows: dict[int, list[_HalfStep]] = {}
        highs: dict[int, list[_HalfStep]] = {}
        for state, path in paths.items():
            low, high, lacking = state & _HALF, state >> _HALF_BITS & _HALF, state >> _POINTS_SHIFT
            if low not in lows:
                lows[low] = _half_steps(low, 0, supplies, jokers, number)
            if high not in highs:
                highs[high] = _half_steps(high, 1, supplies, jokers, number)
            high_steps, so_far = highs[high], path[0]
            tried += len(lows[low]) * len(high_steps)
            for reserved, used, runs, offers, laid in lows[low]:
                for reserved_too, used_too, runs_too, offers_too, laid_too in high_steps:
                    free = jokers - reserved - reserved_too
                    if free < 0:
                        break
                    for groups in group_steps(offers | offers_too):
                        grouped, left_out, _, _ = groups
                        if grouped > free:
                            break
                        spent, reached = used + used_too + grouped, runs | runs_too
                        if lacking:
                            points = number * (copies - left_out + spent)
                            reached |= lacking >> points << _POINTS_SHIFT
                        total, best = so_far + cost * left_out, following[jokers - spent]
                        if reached not in best or total < best[reached][0]:
                            best[reached] = (total, path, laid, laid_too, groups)
    return [_undominated(paths) for paths in following], tried


def _half_steps(
    runs: int, half: int, supplies: list[Supply], jokers: int, number: int
) -> list[_HalfStep]:
    """Those that reserve the fewest jokers come first."""
    may_lead = number >= _LOWEST_LEADING_JOKER
    firsts = run_steps(runs & unary(RUNS_BITS), supplies[2 * half], jokers, may_lead)
    seconds = run_steps(runs >> RUNS_BITS, supplies[2 * half + 1], jokers, may_lead)
    runs_shift, offers_shift = _HALF_BITS * half, 2 * OFFER_BITS * half
    steps: list[_HalfStep] = [
        (
            reserved + reserved_too,
            used + used_too,
            (after | after_too << RUNS_BITS) << runs_shift,
            (offer | offer_too << OFFER_BITS) << offers_shift,
            (laid, laid_too),
        )
        for after, laid, used, reserved, offer in firsts
        for after_too, laid_too, used_too, reserved_too, offer_too in seconds
        if reserved + reserved_too <= jokers
    ]
    steps.sort()
    return steps


def _undominated(paths: "dict[int, _Path]") -> "dict[int, _Path]":
    if len(paths) < 2:
        return paths
    kept: dict[int, _Path] = {}
    # A subset of bits is also a smaller number, so in this order the better state comes first.
    for _, state in sorted([(path[0], state) for state, path in paths.items()]):
        for other in kept:
            if other | state == state:
                break
        else:
            kept[state] = paths[state]
    return kept


def _build(path: _Path, have: list[list[int]]) -> list[list[str]]:
    """The sets that a finished path stands for: runs by colour, then groups by number."""
    choices = []
    while len(path) > 1:
        _, path, laid, laid_too, groups = path
        choices.append((laid + laid_too, groups))
    choices.reverse()
    sets: list[list[str]] = []
    for colour, row in enumerate(ROWS):
        runs: list[list[str]] = []
        for tile, copies, (laid, _) in zip(row, have[colour], choices, strict=False):
            runs = sorted(runs, key=lambda run: len(run) >= SHORTEST)[: laid[colour]]
            while len(runs) < laid[colour]:
                runs.append([])
                sets.append(runs[-1])
            for index, run in enumerate(runs):
                run.append(tile if index < copies else JOKER)
    for at, (_, groups) in enumerate(choices):
        tiles = [row[at] for row, n in zip(ROWS, groups.taken, strict=True) for _ in range(n)]
        tiles += [JOKER] * groups.jokers
        # The groups take tiles in turn, so that two copies of a tile land in different groups.
        sets += [by_colour(tiles[first :: groups.groups]) for first in range(groups.groups)]
    return sets
