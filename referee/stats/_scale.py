"""The Elo scale, and a place on it."""

import math
from collections.abc import Hashable
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Name = TypeVar("Name", bound=Hashable)

ANCHOR_ELO = 1500.0
ELO_PER_LOGIT = 400 / math.log(10)
Z95 = 1.959964
MAX_ERROR = 700.0
"""The standard error, in Elo, of a rating about which nothing is known."""


class Rating(NamedTuple):
    """A bot's Elo, with the 95% interval of its distance from the anchor.

    `error` is a standard error against the bots around it. It leaves out the uncertainty about
    the anchor, which they all share. The anchor has an `error` too. Two nearby ratings differ with
    a standard error of about `hypot(a.error, b.error)`. `lead` is its lead in Elo over the
    opponents that measure it, which is far from zero after routs.
    """

    elo: float
    low: float
    high: float
    deals: int = 0
    error: float = MAX_ERROR
    lead: float = 0.0


def expected_score(lead: Floats) -> Floats:
    """The logistic function of a lead in log odds, accurate in both tails."""
    odds = np.exp(-np.abs(lead))
    score: Floats = np.where(lead < 0, odds, 1) / (1 + odds)
    return score


def deal_information(lead: Floats) -> Floats:
    """One deal's Fisher information on a lead in log odds: p(1 − p), a quarter between equals."""
    odds = np.exp(-np.abs(lead))
    information: Floats = odds / (1 + odds) ** 2
    return information
