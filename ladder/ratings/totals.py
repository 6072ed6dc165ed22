"""The running totals that ratings are fitted to: each line-up's count of each outcome."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from ladder.ratings.models import Total
from referee.records.record import Record
from referee.scoring import observe
from referee.stats import TallyColumns

_ROWS_AT_ONCE = 200
"""So few that they are freed before the garbage collector looks at them."""


def add_to_totals(session: Session, ladder: str, record: Record, bot_ids: Sequence[int]) -> None:
    """The caller must have locked the ladder's row, so that no other writer adds at once."""
    order = sorted(range(len(bot_ids)), key=bot_ids.__getitem__)
    bots = _joined(bot_ids[place] for place in order)
    stored = session.scalars(select(Total).where(Total.ladder == ladder, Total.bots == bots))
    totals = {total.pattern: total for total in stored}
    for (pattern, deals), times in Counter(observe(record.match, record.results)).items():
        key = _joined(pattern[place] for place in order)
        if key not in totals:
            totals[key] = Total(ladder=ladder, bots=bots, pattern=key, deals=0, squares=0)
            session.add(totals[key])
        totals[key].deals += times * deals
        totals[key].squares += times * deals**2


def read_totals(session: Session, ladder: str) -> TallyColumns:
    """A long history has a million rows, so no Python code runs for each."""
    columns = select(Total.bots, Total.pattern, Total.deals, Total.squares)
    query = columns.where(Total.ladder == ladder).execution_options(yield_per=_ROWS_AT_ONCE)
    lineups, patterns = (defaultdict[str, int](count().__next__) for _ in range(2))
    parts = [np.zeros(0, TallyColumns.ROW)]
    for rows in session.connection().execute(query).partitions():
        bots, pattern, deals, squares = zip(*rows, strict=True)
        parts.append(part := np.zeros(len(rows), TallyColumns.ROW))
        part["lineup"] = list(map(lineups.__getitem__, bots))
        part["pattern"] = list(map(patterns.__getitem__, pattern))
        part["deals"], part["squares"] = deals, squares
    return TallyColumns([*map(_split, lineups)], [*map(_split, patterns)], np.concatenate(parts))


def _joined(numbers: Iterable[int]) -> str:
    return ",".join(map(str, numbers))


def _split(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split(",")))
