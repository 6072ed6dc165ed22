"""What the JSON routes take and give. A field that is not declared here cannot slip out."""

from datetime import datetime
from typing import Annotated, Literal

from apiflask.fields import UploadFile
from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt, StrictStr

from referee.errors import FoulKind

Id = Annotated[int, Field(ge=1, lt=10**15)]
Whole = Annotated[int, Field(ge=-(10**15), lt=10**15)]


class Request(BaseModel):
    # A mistyped field would otherwise pass for one left out.
    model_config = ConfigDict(extra="forbid")


class Credentials(BaseModel):
    name: str = Field(max_length=200)
    password: str = Field(max_length=1000)


class NewUser(Credentials):
    invite_code: str = Field("", description="For a server that asks for one.")


class TokenRequest(Credentials):
    label: str = Field("", description="To tell this token from one's others.")


class NewToken(BaseModel):
    token: str


class NewBot(BaseModel):
    game: str
    name: str = Field("", description="By default, the file's name without its ending.")
    file: UploadFile


class Challenge(Request):
    game: str
    bots: list[Id] = Field(max_length=100)
    seed: StrictStr | StrictInt | None = Field(None, description="By default, 128 secret bits.")
    deals: Whole = 100
    options: dict[str, StrictBool | StrictInt] = {}


class Paging(BaseModel):
    page: int = Field(1, ge=1, le=10**7)
    per_page: int = Field(50, ge=1, le=200)


class BoardPaging(Paging):
    per_page: int = Field(500, ge=1, le=2000)


class MatchFilter(Paging):
    bot: Id | None = None


class Paged(BaseModel):
    page: int
    next: str | None = Field(description="The address of the next page, if there is one.")


class Rated(BaseModel):
    rank: int | None
    tied: bool = Field(description="Whether another bot has the same rank.")
    best_rank: int | None
    worst_rank: int | None
    elo: float
    low: float
    high: float
    deals: int
    provisional: bool = Field(description="Whether it has played too few deals to go by.")


class Conduct(BaseModel):
    foul_rate: float | None = Field(description="The share of its rated deals lost by its fouls.")
    cpu_seconds: float = Field(description="Used over all its rated deals.")
    cpu_seconds_per_deal: float | None
    paused: bool = Field(description="Whether it gets no rated matches, since it kept fouling.")


class Named(BaseModel):
    name: str
    owner: str
    version: int


class BotOut(Conduct, Named):
    id: int
    game: str
    contest: int | None = Field(description="The contest that it plays in, if any.")
    status: Literal["checking", "active", "rejected", "retired"]
    error: str | None = Field(description="Why it was rejected. For its owner alone.")
    warning: str | None = Field(description="For its owner alone.")
    pause_reason: str | None = Field(description="For its owner alone.")
    rating: Rated | None
    created_at: datetime


class BoardEntry(Conduct, Rated, Named):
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
    error: str | None = Field(description="Why the server failed to play it.")
    rerun_of: int | None
    difference: str | None = Field(description="Where a rerun did not repeat the original.")
    bots: list[MatchBot]
    created_at: datetime


class MatchList(Paged):
    items: list[MatchOut]
