"""Where a rating lies along the axis of a chart."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Protocol

_STEPS = (10, 20, 50, 100, 200, 250, 500, 1000, 2000)
_MOST_STEPS = 6
_WIDEST_MARGIN = 100
"""The most Elo that an interval adds to the axis. A new bot's wide one would squeeze the rest."""
_FAR_BELOW = 200


class Rated(Protocol):
    @property
    def elo(self) -> float: ...
    @property
    def low(self) -> float: ...
    @property
    def high(self) -> float: ...


class Scale(NamedTuple):
    low: float
    high: float

    @classmethod
    def covering(cls, ratings: Sequence[Rated]) -> "Scale":
        low = min((max(r.low, r.elo - _WIDEST_MARGIN) for r in ratings), default=0)
        high = max((min(r.high, r.elo + _WIDEST_MARGIN) for r in ratings), default=0)
        return cls(low - _STEPS[0], high + _STEPS[0])

    @classmethod
    def for_ranking(cls, ratings: Sequence[Rated]) -> "Scale":
        """Leaves out a last bot that is far below the rest, as one that plays at random is."""
        ordered = sorted(ratings, key=lambda rated: rated.elo)
        if len(ordered) > 2:
            last, next_last, best = ordered[0].elo, ordered[1].elo, ordered[-1].elo
            if next_last - last > max((best - next_last) / 2, _FAR_BELOW):
                return cls.covering(ordered[1:])
        return cls.covering(ordered)

    @property
    def ticks(self) -> range:
        step = next((s for s in _STEPS if self.high - self.low <= s * _MOST_STEPS), _STEPS[-1])
        return range(math.ceil(self.low / step) * step, math.floor(self.high) + 1, step)

    def at(self, elo: float) -> float:
        """The position along the axis in percent, clamped to 0 to 100."""
        return round(100 * min(max((elo - self.low) / (self.high - self.low), 0), 1), 1)
