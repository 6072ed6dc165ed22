"""What the routes of ratings take and give."""

from pydantic import BaseModel, Field

from api.bots.schemas import Named, PlayStats, Rated
from api.schemas import Paged, Paging


class BoardPaging(Paging):
    per_page: int = Field(500, ge=1, le=2000)


class Payoff(BaseModel):
    """The mean payoff a game, with its 95% interval. Deals that a foul decided are left out."""

    mean_payoff: float | None
    payoff_low: float | None
    payoff_high: float | None


class BoardEntry(Payoff, PlayStats, Rated, Named):
    bot_id: int


class Leaderboard(Paged):
    entries: list[BoardEntry]


class Opponent(Named):
    """The deals won, drawn and lost against this opponent."""

    bot_id: int
    wins: int
    draws: int
    losses: int


class HeadToHead(Paged):
    items: list[Opponent]
