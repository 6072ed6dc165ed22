"""What the routes of contests take and give."""

from typing import Literal

from apiflask.fields import UploadFile
from pydantic import BaseModel, Field, StrictBool, StrictFloat, StrictInt

from api.schemas import Paged, Request, Whole
from ladder.contests.contests import DEFAULT_DEALS
from ladder.contests.scoreboard import Placed


class Deadline(Request):
    deadline: str = Field(
        max_length=200,
        description="ISO 8601 with Z or an offset, or followed by a space and a zone's name.",
    )


class NewContest(Deadline):
    name: str
    game: str
    invite_only: bool = False
    deals: Whole = Field(DEFAULT_DEALS, description="In each match of the final.")
    seats: Whole | None = Field(None, description="By default, as on the game's ladder.")
    options: dict[str, StrictBool | StrictInt] = Field({})
    limits: dict[str, StrictInt | StrictFloat] = Field({}, description="By default, the server's.")


class Joining(Request):
    code: str = Field("", max_length=200)


class NewEntry(BaseModel):
    file: UploadFile


class ContestSummary(BaseModel):
    id: int
    name: str
    game: str
    organiser: str
    status: Literal["open", "closed", "short", "running", "stalled", "finished"]
    deadline: str
    invite_only: bool


class FinalOut(BaseModel):
    """Until the final begins, as it would be with the present entries."""

    matches: int
    games: int
    cpu_seconds: float | None = Field(description="The bots' own, estimated from practice.")
    finished: int = Field(description="How many of the matches.")


class ContestOut(ContestSummary):
    trouble: str | None = Field(description="Why the final cannot go on, and what to do.")
    options: dict[str, StrictBool | int]
    limits: dict[str, int | float]
    seats: int
    deals: int
    commitment: str = Field(description="The SHA-256 of the final's seed.")
    seed: str | None = Field(description="Null until the whole final is over.")
    invite_code: str | None = Field(description="For the organiser alone.")
    notice: str = Field(description="What whoever joins should know.")
    joined: bool
    entry: int | None = Field(description="The id of the visitor's own entry.")
    entries: int
    final: FinalOut


class ContestList(Paged):
    items: list[ContestSummary]


class Results(BaseModel):
    items: list[Placed]
