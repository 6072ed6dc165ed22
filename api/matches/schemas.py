"""What the routes of matches take and give."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field, StrictBool, StrictInt, StrictStr

from api.bots.schemas import Named
from api.schemas import Id, Paged, Paging, Request, Whole
from referee.errors import FoulKind


class Challenge(Request):
    game: str
    bots: list[Id] = Field(max_length=100)
    seed: StrictStr | StrictInt | None = Field(None, description="By default, 128 secret bits.")
    deals: Whole = 100
    options: dict[str, StrictBool | StrictInt] = Field({})


class MatchFilter(Paging):
    bot: Id | None = None


class FoulOut(BaseModel):
    deal: int
    rotation: int
    kind: FoulKind
    message: str | None = Field(description="For the bot's owner alone.")


class MatchBot(Named):
    bot_id: int
    points: float | None
    cpu_seconds: float | None
    fouls: list[FoulOut]
    log: str | None = Field(description="For the bot's owner alone, and not in lists.")


class MatchOut(BaseModel):
    id: int
    game: str
    status: Literal["queued", "running", "finished", "failed"]
    rated: bool
    deals: int
    options: dict[str, StrictBool | int]
    seed: str | None = Field(description="Null until the match is finished.")
    digest: str | None
    decisions: int | None
    error: str | None = Field(description="Why it was cancelled, or the server failed to play it.")
    cancelled: bool = Field(description="If so, `status` is `failed`.")
    rerun_of: int | None
    difference: str | None = Field(description="Where a rerun did not repeat the original.")
    bots: list[MatchBot]
    created_at: datetime


class MatchList(Paged):
    items: list[MatchOut]
