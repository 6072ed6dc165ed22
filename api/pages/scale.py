"""Where a rating lies along the axis of a chart."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from api.schemas import Rated

_STEPS = (10, 20, 50, 100, 200, 500, 1000, 2000)
_MOST_STEPS = 6
_WIDEST_MARGIN = 150
"""An interval may stretch the axis by this much. A newcomer's would squeeze all the others."""


class Scale(NamedTuple):
    ticks: range

    @classmethod
    def covering(cls, ratings: Sequence[Rated]) -> "Scale":
        low = min((max(r.low, r.elo - _WIDEST_MARGIN) for r in ratings), default=0) - 1
        high = max((min(r.high, r.elo + _WIDEST_MARGIN) for r in ratings), default=0) + 1
        for step in _STEPS:
            first, last = math.floor(low / step), math.ceil(high / step)
            if last - first <= _MOST_STEPS:
                break
        return cls(range(first * step, last * step + 1, step))

    def at(self, elo: float) -> float:
        """In percent of the axis, and never off it."""
        share = (elo - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(100 * min(max(share, 0), 1), 1)
