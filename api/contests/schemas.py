"""What the routes of contests take and give."""

from datetime import datetime
from typing import Literal

from apiflask.fields import UploadFile
from pydantic import BaseModel, Field, StrictBool, StrictFloat, StrictInt

from api.schemas import Paged, Request, Whole
from ladder.contests.scoreboard import Placed
from ladder.contests.terms import DEFAULT_DEALS

_BUDGET = "The most deals that an entrant plays on average. With null, the final is a round robin."


class Deadline(Request):
    deadline: str = Field(
        max_length=200,
        description="ISO 8601 with Z or an offset, or followed by a space and a zone's name.",
    )


class NewContest(Deadline):
    name: str
    game: str
    invite_only: bool = False
    private: bool = Field(False, description="Shows outsiders nothing. Implies `invite_only`.")
    team_size: Whole = 1
    deals: Whole = Field(DEFAULT_DEALS, description="In each match of the final.")
    final_deals: Whole | None = Field(None, description=_BUDGET)
    seats: Whole | None = Field(None, description="By default, as on the game's ladder.")
    options: dict[str, StrictBool | StrictInt] = Field({})
    limits: dict[str, StrictInt | StrictFloat] = Field({}, description="By default, the server's.")


class ContestDraft(NewContest):
    entries: int = Field(30, ge=0, le=1000, description="How many are expected, for the cost.")


class NewTerms(Request):
    """What is left out stays as it is."""

    name: str | None = None
    deadline: str | None = Field(None, max_length=200)
    invite_only: bool | None = None
    private: bool | None = None
    team_size: Whole | None = None
    deals: Whole | None = None
    final_deals: Whole | None = None
    seats: Whole | None = None
    options: dict[str, StrictBool | StrictInt] | None = None
    limits: dict[str, StrictBool | StrictInt | StrictFloat] | None = None


class Budget(Request):
    """One of the two."""

    final_deals: Whole | None = Field(None, description=_BUDGET)
    hours: StrictInt | StrictFloat | None = Field(None, description="Takes the budget that fits.")


class Named(Request):
    name: str = Field(max_length=300)


class StaffChange(Named):
    remove: bool = False


class EstimateOut(BaseModel):
    """What the final will take, the referee and the queue included."""

    worker_seconds: float = Field(description="On all the workers together.")
    workers: int = Field(description="How many are running now.")
    hours: float | None = Field(description="On those workers. Null if there are none.")
    measured: bool = Field(description="False until practice has timed a bot.")


class RoundOut(BaseModel):
    matches: int
    deals: int = Field(description="In each match.")
    finished: int = Field(description="How many of the matches.")


class Review(BaseModel):
    deadline: str
    deadline_utc: datetime
    seats: int
    limits: dict[str, StrictBool | int | float]
    entries: int
    matches: int
    games: int
    cpu_seconds: float | None = Field(description="The most that the bots' limits allow.")
    rounds: list[RoundOut] = Field(description="Empty for a round robin.")
    estimate: EstimateOut


class TeamOut(BaseModel):
    name: str
    members: list[str] = Field(description="The accounts of those who have joined.")
    code: str | None = Field(description="Lets another entrant in. Null for a roster's team.")


class Joining(Request):
    code: str = Field("", max_length=200)


class NewEntry(BaseModel):
    file: UploadFile


class ContestSummary(BaseModel):
    id: int
    name: str
    game: str
    organiser: str
    status: Literal["open", "closed", "short", "running", "stalled", "finished", "cancelled"]
    deadline: str
    invite_only: bool
    private: bool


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
    final_deals: int | None = Field(description=_BUDGET)
    commitment: str = Field(description="The SHA-256 of the final's seed.")
    seed: str | None = Field(description="Null until the whole final is over.")
    invite_code: str | None = Field(description="For the organiser alone.")
    notice: str = Field(description="What whoever joins should know.")
    warning: str | None = Field(description="What has happened that entrants should know.")
    team_size: int
    staff: list[str]
    joined: bool
    team: TeamOut | None = Field(description="The visitor's own.")
    own_deadline: str = Field(description="The visitor's, with any extension.")
    entry: int | None = Field(description="The id of the visitor's own entry.")
    entries: int
    final: FinalOut
    rounds: list[RoundOut] = Field(description="The final's. Empty for a round robin.")
    estimate: EstimateOut | None = Field(description="For the staff, until the final begins.")


class ContestList(Paged):
    items: list[ContestSummary]


class Results(BaseModel):
    items: list[Placed]
