"""Decides whether an entry takes the needed share of the points from a baseline.

The share is looked at after 100 deals, and again each time that the deals have doubled. Each look
gets an equal part of the 5% chance of error (Bonferroni), so the interval holds at whichever look
play stops. The interval adds z²/2 wins and as many losses, as Agresti and Coull's does, so that a
perfect score has a width too.
"""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import NormalDist, fmean
from typing import NamedTuple, TypeAlias

from referee.records.outcome import Outcome
from referee.scoring import pair_score

FIRST_LOOK = 100
Scores: TypeAlias = Sequence[tuple[float, int, int]]
"""Each score with its deals and squares. Deals forfeited together are one piece of evidence."""


class Verdict(NamedTuple):
    share: float
    low: float
    high: float
    deals: int
    passed: bool
    close: bool
    """The interval still holds the threshold, so the share alone decided."""
    is_final: bool


def looks(cap: int) -> list[int]:
    """
    >>> looks(1000), looks(20)
    ([100, 200, 400, 800, 1000], [20])
    """
    doubled = (FIRST_LOOK << step for step in range(cap.bit_length()))
    return [*(deals for deals in doubled if deals < cap), cap]


def scores_of(outcome: Outcome) -> Scores:
    """For the first bot, against copies of the baseline in all the other seats."""
    deals, squares = Counter[float](), Counter[float]()
    for pattern, count, square in outcome.tallies:
        pairs = (pair_score(pattern, 0, other) for other in range(1, len(pattern)))
        score = fmean(pair for pair in pairs if pair is not None)
        deals[score] += count
        squares[score] += square
    return [(score, deals[score], squares[score]) for score in deals]


def judge(rounds: Sequence[Scores], threshold: float, cap: int) -> Verdict | None:
    """The verdict at the first look that decides, or else at the latest.

    >>> judge([[(1.0, 80, 80), (0.0, 20, 20)]], 0.6, 1000)
    Verdict(share=0.8, low=0.6782, high=0.8844, deals=100, passed=True, close=False, is_final=True)
    """
    z = NormalDist().inv_cdf(1 - 0.025 / len(looks(cap)))
    seen, verdict = list[tuple[float, int, int]](), None
    for scores in rounds:
        seen += scores
        deals = sum(count for _, count, _ in seen)
        total = sum(score * count for score, count, _ in seen)
        middle = (total + z * z / 2) / (deals + z * z)
        padded = [*seen, (0, 0, z * z / 2), (1, 0, z * z / 2)]
        spread = math.sqrt(sum(square * (score - middle) ** 2 for score, _, square in padded))
        margin, share = z * spread / (deals + z * z), round(total / deals, 9)
        low, high = max(min(middle - margin, share), 0), min(max(middle + margin, share), 1)
        close = low <= threshold <= high
        figures = (round(share, 4), round(low, 4), round(high, 4))
        verdict = Verdict(*figures, deals, share >= threshold, close, not close or deals >= cap)
        if verdict.is_final:
            break
    return verdict
