"""What the pages of other features use to show payoffs and head-to-head results."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from api.blueprints import page_blueprint
from api.ratings.schemas import BoardEntry, Opponent, Payoff
from referee.payoffs import payoff_in_words
from referee.stats import surprises

routes = page_blueprint("ratings")


class Surprise(NamedTuple):
    bot: BoardEntry
    against: Opponent
    share: float
    expected: float


@routes.app_template_global()
def payoff(row: Payoff) -> str:
    words = payoff_in_words(row.mean_payoff, row.payoff_low, row.payoff_high)
    return words.replace("± ", "±\N{NO-BREAK SPACE}").replace("-", "\N{MINUS SIGN}")


@routes.app_template_global()
def surprises_among(
    entries: Sequence[BoardEntry], meetings: Mapping[tuple[int, int], Opponent]
) -> dict[tuple[int, int], Surprise]:
    bots = {entry.bot_id: entry for entry in entries}
    results = {pair: (met.wins, met.draws, met.losses) for pair, met in meetings.items()}
    found = surprises(
        # A pair with more deals than its ratings have is waiting for the next fit.
        {p: n for p, n in results.items() if sum(n) <= min(bots[bot].deals for bot in p)},
        {bot: entry.elo for bot, entry in bots.items()},
        {bot: round((entry.foul_rate or 0) * entry.deals) for bot, entry in bots.items()},
    )
    shares = {pair: (n[0] + n[1] / 2) / sum(n) for pair, n in results.items()}
    return {
        pair: Surprise(bots[pair[0]], meetings[pair], shares[pair], expected)
        for pair, expected in found.items()
    }
