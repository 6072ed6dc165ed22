"""When to stop a duel between a new bot and an old one.

Two of Wald's sequential tests run side by side, as Sobel and Wald proposed for three hypotheses:
"equal" against "better by the margin", and "equal" against "worse by the margin". A test with the
error rates α and β rejects "equal" once its log-likelihood ratio reaches log((1 − β) / α), and
accepts it at log(β / (1 − α)). Those rates hold however often one looks.
"""

import math
from typing import Literal, NamedTuple, TypeAlias

from referee.payoffs import PayoffSums
from referee.stats import ANCHOR_ELO, DEFAULT_PRIOR, fit, llr

Verdict: TypeAlias = Literal["undecided", "better", "worse", "no difference found"]

DEFAULT_MARGIN = 10.0
DEFAULT_CAP = 20_000
_PAYOFF_MARGIN = 0.03
"""In standard deviations of a deal. 10 Elo are about as many, between bots that never tie."""
_FALSE_ALARMS = 0.025  # In each direction.
_MISSES = 0.05
_DIFFERENT = math.log((1 - _MISSES) / _FALSE_ALARMS)
_EQUAL = math.log(_MISSES / (1 - _FALSE_ALARMS))


class Standing(NamedTuple):
    """NEW's results so far, and its lead over OLD in Elo with the 95% interval.

    `progress` goes from 0 to 1 as a verdict nears, and may fall back on the way. `capped` says
    that the deals ran out before the test decided, so a difference has not been ruled out.
    """

    verdict: Verdict
    wins: int
    draws: int
    losses: int
    elo: float
    low: float
    high: float
    progress: float
    capped: bool

    @property
    def deals(self) -> int:
        return self.wins + self.draws + self.losses


def judge(
    wins: int, draws: int, losses: int, margin: float = DEFAULT_MARGIN, cap: int = DEFAULT_CAP
) -> Standing:
    """Looks for a difference of `margin` Elo or more, in at most about `cap` deals.

    Call it with NEW's totals after each batch of deals, and stop at the first verdict. Count the
    batches in the order dealt, because the order in which they finish may depend on who won.

    >>> standing = judge(425, 250, 225)
    >>> standing.verdict, round(standing.elo), round(standing.low), round(standing.high)
    ('better', 78, 59, 98)
    >>> judge(0, 110, 0).verdict
    'no difference found'
    """
    if not 0 < margin <= 1000:
        raise ValueError(f"the margin must be above 0 and at most 1000 Elo, not {margin}")
    if cap < 1:
        raise ValueError(f"the cap must be at least 1 deal, not {cap}")
    better, worse = (llr(wins, draws, losses, 0, lead) for lead in (margin, -margin))
    verdict, progress, capped = _decide(better, worse, wins + draws + losses, cap)
    new = fit([("new", "old", wins, draws, losses)], "old", DEFAULT_PRIOR)["new"]
    elo, low, high = (value - ANCHOR_ELO for value in (new.elo, new.low, new.high))
    return Standing(verdict, wins, draws, losses, elo, low, high, progress, capped)


def judge_payoffs(lead: PayoffSums, cap: int = DEFAULT_CAP) -> tuple[Verdict, float, bool]:
    """The verdict, `progress` and `capped`, from NEW's payoff less OLD's on each deal.

    Games pay on scales of their own, so the leads are divided by their root mean square, and the
    likelihood ratio is that of two normal distributions with the variance 1.

    >>> judge_payoffs(PayoffSums().plus([-1, -1, 30] * 100))
    ('better', 1.0, False)
    """
    if not lead.squares:  # With no scale, all that is known is that every deal was tied.
        ties = judge(0, lead.deals, 0, cap=cap)
        return ties.verdict, ties.progress, ties.capped
    scaled = _PAYOFF_MARGIN * lead.total / math.sqrt(lead.squares / lead.deals)
    drift = lead.deals * _PAYOFF_MARGIN**2 / 2
    return _decide(scaled - drift, -scaled - drift, lead.deals, cap)


def _decide(better: float, worse: float, deals: int, cap: int) -> tuple[Verdict, float, bool]:
    evidence = max(better, worse)
    capped = deals >= cap and _EQUAL < evidence < _DIFFERENT
    verdict: Verdict = "undecided"
    if evidence >= _DIFFERENT:
        verdict = "better" if better > worse else "worse"
    elif evidence <= _EQUAL or capped:
        verdict = "no difference found"
    progress = min(1.0, max(evidence / _DIFFERENT, evidence / _EQUAL, deals / cap))
    return verdict, progress, capped
