"""What a duel or a final needs of one match: far smaller than its record, and quick to read."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Self

from referee.payoffs import payoffs_by_deal
from referee.records.record import Record
from referee.scoring import Pattern, observe, placings


class Outcome(NamedTuple):
    patterns: list[Pattern]
    """One for each deal."""
    tallies: list[tuple[Pattern, int, int]]
    """Each pattern with its deals and squares, as in `referee.stats.Tally`."""
    fouls: list[int]
    """How many each bot committed."""
    forfeiters: list[int]
    payoffs: Sequence[list[float] | None] = ()
    """See `payoffs_by_deal`. Empty in an outcome that was stored without them."""

    @classmethod
    def of(cls, record: Record) -> Self:
        match, results = record.match, record.results
        patterns, forfeiters = zip(*placings(match, results), strict=True)
        squares: Counter[Pattern] = Counter()
        for pattern, deals in observe(match, results):
            squares[pattern] += deals**2
        return cls(
            list(patterns),
            [(pattern, deals, squares[pattern]) for pattern, deals in Counter(patterns).items()],
            [sum(foul.bot == bot for foul in results.fouls) for bot in range(match.bot_count)],
            sorted(set().union(*forfeiters)),
            payoffs_by_deal(match, results, patterns),
        )

    def dump(self) -> bytes:
        return json.dumps(self, separators=(",", ":")).encode()

    @classmethod
    def load(cls, data: bytes) -> Self:
        patterns, tallies, *rest = json.loads(data)
        return cls(list(map(tuple, patterns)), [(tuple(p), n, s) for p, n, s in tallies], *rest)
