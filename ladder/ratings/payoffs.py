"""The running totals of each bot's payoffs in rated play."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from ladder.bots.models import Bot
from ladder.ratings.models import PayoffTotal
from referee.payoffs import MeanPayoff, PayoffSums, payoffs_by_deal
from referee.records.record import Record
from referee.scoring import placings


def add_payoffs(session: Session, record: Record, bot_ids: Sequence[int]) -> None:
    """The caller has locked the ladder's row. A bot in several seats gets each deal once."""
    patterns = [pattern for pattern, _ in placings(record.match, record.results)]
    paid = [row for row in payoffs_by_deal(record.match, record.results, patterns) if row]
    stored = session.scalars(select(PayoffTotal).where(PayoffTotal.bot_id.in_(bot_ids)))
    totals = {total.bot_id: total for total in stored}
    for bot_id in dict.fromkeys(bot_ids):
        if (total := totals.get(bot_id)) is None:
            session.add(total := PayoffTotal(bot_id=bot_id, deals=0, total=0, squares=0))
        places = [place for place, seated in enumerate(bot_ids) if seated == bot_id]
        own = (sum(row[place] for place in places) / len(places) for row in paid)
        sums = PayoffSums(total.deals, total.total, total.squares)
        total.deals, total.total, total.squares = sums.plus(own)


def read_mean_payoffs(session: Session, ladder: str) -> dict[int, MeanPayoff]:
    sums = select(PayoffTotal.bot_id, PayoffTotal.deals, PayoffTotal.total, PayoffTotal.squares)
    rows = session.execute(sums.join(Bot).where(Bot.ladder == ladder))
    return {row.bot_id: PayoffSums(row.deals, row.total, row.squares).mean() for row in rows}
