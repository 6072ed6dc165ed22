"""What the routes of duels take and give."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field, StrictBool, StrictInt, StrictStr

from api.bots.schemas import Named
from api.ratings.schemas import Payoff
from api.schemas import Id, Paged, Request, Whole
from referee.duel import Measure, Role


class NewDuel(Request):
    new: Id
    old: Id
    seed: StrictStr | StrictInt | None = Field(None, description="By default, 128 secret bits.")
    cap: Whole | None = Field(None, description="The most deals; by default, 20,000.")
    options: dict[str, StrictBool | StrictInt] = Field({})
    by: Measure = Field("deals", description="Judges by the deals won, or by the mean payoff.")


class Duellist(Named):
    bot_id: int


class DuelOut(BaseModel):
    id: int
    game: str
    status: Literal["running", "finished", "failed"]
    error: str | None = Field(description="Why it was cancelled, or the server failed to play it.")
    cancelled: bool = Field(description="If so, `status` is `failed`.")
    new: Duellist
    old: Duellist
    options: dict[str, StrictBool | int]
    seed: str | None = Field(description="Null while the duel runs.")
    cap: int
    verdict: Literal["undecided", "better", "worse", "no difference found", "forfeit"]
    by: Measure
    capped: bool = Field(description="Whether the deals ran out before the test decided.")
    forfeited_by: list[Role]
    elo: float | None = Field(description="NEW's lead over OLD.")
    low: float | None
    high: float | None
    payoffs: dict[str, Payoff] = Field(description="Of `new`, of `old`, and NEW's `lead`.")
    deals: int
    wins: int
    draws: int
    losses: int
    fouls: dict[str, int]
    progress: float = Field(description="From 0 to 1 as a verdict nears. It may fall back.")
    matches: list[int] = Field(description="The id of each block's match.")
    created_at: datetime


class DuelList(Paged):
    items: list[DuelOut]
