"""The log-likelihood ratio of the generalised sequential probability ratio test.

An Elo difference fixes only the mean score m, so each hypothesis takes the likeliest chances of a
win, a draw and a loss that have its mean. By a Lagrange multiplier λ, a score x seen with the
frequency f gets the chance f / (1 + λ (x − m)), where λ solves Σ f (x − m) / (1 + λ (x − m)) = 0.
The frequencies cancel in the ratio.

This is the logistic model of fishtest, which tests the chess engine Stockfish:
server/fishtest/stats/LLRcalc.py in https://github.com/official-stockfish/fishtest. For the proof it
cites Proposition 1.1 of https://www.cantate.be/Fishtest/support_MLE_multinomial.pdf.
"""

import math

from referee.stats._scale import ELO_PER_LOGIT

_WIDEST_ELO = 4000


def llr(wins: float, draws: float, losses: float, elo0: float, elo1: float) -> float:
    """The log of how much likelier the results are with a lead of `elo1` than with one of `elo0`.

    >>> round(llr(120, 300, 80, elo0=0, elo1=10), 2)
    2.37
    >>> llr(0, 0, 0, elo0=0, elo1=10)
    0.0
    """
    if not all(0 <= count < math.inf for count in (wins, draws, losses)):
        raise ValueError(
            f"wins, draws and losses must be finite and zero or more, not {wins}, {draws}, {losses}"
        )
    if not (abs(elo0) <= _WIDEST_ELO and abs(elo1) <= _WIDEST_ELO):
        raise ValueError(f"elo0 and elo1 must be within ±{_WIDEST_ELO}, not {elo0} and {elo1}")
    counts = {1.0: wins, 0.5: draws, 0.0: losses}
    return misfit(counts, elo0) - misfit(counts, elo1)


def misfit(counts: dict[float, float], elo: float) -> float:
    """The log-likelihood lost by holding the mean score to that of `elo`."""
    mean = 1 / (1 + math.exp(-elo / ELO_PER_LOGIT))
    gaps = [(count, score - mean) for score, count in counts.items() if count]
    # These bounds keep every chance positive. λ ends on one when the likeliest distribution
    # needs a win or a loss that was never seen.
    low, high = -1 / (1 - mean), 1 / mean
    multiplier = 0.0
    for _ in range(50):
        if sum(count * gap / (1 + multiplier * gap) for count, gap in gaps) > 0:
            low = multiplier
        else:
            high = multiplier
        multiplier = (low + high) / 2
    return math.fsum(count * math.log1p(multiplier * gap) for count, gap in gaps)
