"""The running totals that ratings are fitted to: each line-up's count of each outcome."""

from collections import Counter
from collections.abc import Iterable, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from ladder.ratings.models import Total
from referee.records.record import Record
from referee.scoring import observe
from referee.stats import Tally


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


def read_totals(session: Session, ladder: str) -> list[Tally]:
    columns = select(Total.bots, Total.pattern, Total.deals, Total.squares)
    return [
        Tally(_split(bots), _split(pattern), deals, squares)
        for bots, pattern, deals, squares in session.execute(columns.where(Total.ladder == ladder))
    ]


def _joined(numbers: Iterable[int]) -> str:
    return ",".join(map(str, numbers))


def _split(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split(",")))
