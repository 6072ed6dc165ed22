"""The mean payoff a game, with an interval that takes the deal as the unit."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

from referee.match import Match, Results
from referee.scoring import OFFENDER, Pattern

_Z95 = 1.959964
_T95 = (12.706, 4.303, 3.182, 2.776)


class MeanPayoff(NamedTuple):
    """It takes one deal to give a mean, and two to give its 95% interval."""

    mean_payoff: float | None = None
    payoff_low: float | None = None
    payoff_high: float | None = None


class PayoffSums(NamedTuple):
    """Over deals: their number, and the sum and the sum of squares of their payoffs a game."""

    deals: int = 0
    total: float = 0
    squares: float = 0

    def plus(self, payoffs: Iterable[float]) -> Self:
        deals, total, squares = self
        for payoff in payoffs:
            deals, total, squares = deals + 1, total + payoff, squares + payoff * payoff
        return type(self)(deals, total, squares)

    def mean(self) -> MeanPayoff:
        """
        >>> PayoffSums().plus([1, 2, 3, 6]).mean()
        MeanPayoff(mean_payoff=3.0, payoff_low=-0.437, payoff_high=6.437)
        """
        if self.deals < 2:
            return MeanPayoff(round(self.total, 3) if self.deals else None)
        mean, freedom = self.total / self.deals, self.deals - 1
        error = math.sqrt(max(self.squares / self.deals - mean**2, 0) / freedom)
        margin = _student(freedom) * error
        return MeanPayoff(*(round(mean + way * margin, 3) + 0.0 for way in (0, -1, 1)))


def _student(freedom: int) -> float:
    """Student's t for 95%: from a table, and then by its series to second order."""
    if freedom <= len(_T95):
        return _T95[freedom - 1]
    return _Z95 * (1 + 1.21 / freedom + 1.44 / freedom**2)


def payoffs_by_deal(
    match: Match, results: Results, patterns: Sequence[Pattern]
) -> list[list[float] | None]:
    """Each bot's mean payoff over a deal's games. A deal that a foul decided has none."""
    totals = [[0.0] * match.bot_count for _ in patterns]
    seatings = [match.seating(rotation) for rotation in match.rotations()]
    for game in results.games:
        for bot, payoff in zip(seatings[game.rotation], game.payoffs, strict=True):
            totals[game.deal][bot] += payoff
    games = sum(seating.count(0) for seating in seatings)
    return [
        None if OFFENDER in pattern else [total / games for total in row]
        for pattern, row in zip(patterns, totals, strict=True)
    ]


def payoff_in_words(mean: float | None, low: float | None, high: float | None) -> str:
    """To the digits that the interval warrants.

    >>> payoff_in_words(3.217, 2.1, 4.334), payoff_in_words(-0.05, -0.062, -0.038)
    ('+3.2 ± 1.1', '-0.050 ± 0.012')
    """
    if mean is None or low is None or high is None:
        return "" if mean is None else f"{mean:+g}"
    margin = (high - low) / 2
    digits = sum(0 < margin < limit for limit in (10, 1, 0.1)) if margin else 2
    return f"{round(mean, digits) + 0.0:+,.{digits}f} ± {margin:,.{digits}f}"
