"""The choices that the search has at one number: for one colour's runs, and for the groups.

A colour's open runs are summed up as three counts in unary, four bits each: the runs that need two
more tiles, those that need at least one, and how many fewer than four runs are open at all. Less
is better in each, so one summary is at least as good as another when its bits are a subset.
"""

from functools import cache
from itertools import product
from typing import NamedTuple, TypeAlias

from referee.games.tiles._sets import SHORTEST
from referee.games.tiles._tiles import COLOURS

MOST_RUNS = 4
"""Both copies of a tile and both jokers may lie in runs of one colour."""
RUNS_BITS = 3 * MOST_RUNS
OFFER_BITS = 4
PAST_THE_END = -9
"""The number of copies of a 14 or a 15. Negative, so that no joker can stand for one."""

Supply: TypeAlias = tuple[int, int, int, int]
"""A tile's copies that must be placed and that may be; then the copies of the next two numbers."""


def unary(count: int) -> int:
    return (1 << count) - 1


def _summary(need_two: int, need_one: int, runs: int) -> int:
    return unary(need_two) | unary(need_one) << MOST_RUNS | unary(MOST_RUNS - runs) << 2 * MOST_RUNS


NO_RUNS = _summary(0, 0, 0)


class RunStep(NamedTuple):
    runs: int
    """The summary afterwards."""
    laid: int
    """How many runs get a tile of this number. Real tiles go first, then jokers."""
    jokers: int
    reserved: int
    """`jokers`, and those that the runs are then sure to need at the next two numbers."""
    offer: int
    """The copies left for groups: bits 0-1 count those that must be placed, 2-3 those that may."""


@cache
def run_steps(runs: int, supply: Supply, jokers: int, joker_may_lead: bool) -> tuple[RunStep, ...]:
    """Tiles go to short runs first and start a run last: no other order leaves a better summary."""
    must, have, have_next, have_after = supply
    need_two, need_one, lacking = (
        (runs >> shift & unary(MOST_RUNS)).bit_count() for shift in range(0, RUNS_BITS, MOST_RUNS)
    )
    steps = []
    for laid in range(need_one, have + jokers + 1):
        started, used = max(0, laid - (MOST_RUNS - lacking)), max(0, laid - have)
        if started and used and not joker_may_lead:
            break
        short = started + need_two
        reserved = used + _shortfall(short, have_next) + _shortfall(started, have_after)
        if reserved > jokers:
            break
        # Runs that nothing could extend are as good as closed, and closing them merges states.
        alive = min(laid, max(0, have_next + jokers - used))
        offer = max(0, must - laid) | max(0, have - laid) << 2
        steps.append(RunStep(_summary(started, short, alive), laid, used, reserved, offer))
    return tuple(steps)


def _shortfall(needed: int, have: int) -> int:
    return max(0, needed - have) if needed else 0


class GroupStep(NamedTuple):
    jokers: int
    left_out: int
    """Real tiles of this number that stay on the rack."""
    groups: int
    taken: tuple[int, ...]
    """Real tiles in the groups, by colour."""


@cache
def group_steps(offers: int) -> tuple[GroupStep, ...]:
    """For none, one and two jokers, the groups that take the most of the four colours' offers."""
    fields = [offers >> OFFER_BITS * colour for colour in range(len(COLOURS))]
    must, may = [field & 3 for field in fields], [field >> 2 & 3 for field in fields]
    best: dict[int, GroupStep] = {}
    for groups in range(max(must), 4):
        most = [min(copies, groups) for copies in may]
        for jokers in range(3):
            size = min(sum(most), len(COLOURS) * groups - jokers)
            if size < max(sum(must), SHORTEST * groups - jokers):
                continue
            if jokers not in best or sum(may) - size < best[jokers].left_out:
                choices = product(*map(range, most, [low - 1 for low in must], [-1] * len(must)))
                taken = next(choice for choice in choices if sum(choice) == size)
                best[jokers] = GroupStep(jokers, sum(may) - size, groups, taken)
    return tuple(best[jokers] for jokers in sorted(best))
