"""What the routes of rosters and entrants take and give."""

from typing import Literal

from apiflask.fields import UploadFile
from pydantic import BaseModel, Field

from api.contests.schemas import Deadline, Named
from api.schemas import Request


class EntrantOut(BaseModel):
    id: int = Field(description="`entrant:ID` names this entrant in any route that takes a name.")
    name: str | None = Field(description="Their account's; null until they have joined.")
    full_name: str | None
    email: str | None
    student_id: str | None
    team: str | None
    joined: bool
    entry: int | None = Field(description="The id of the upload that stands.")
    problem: str | None = Field(description="Why there is no entry.")
    late: bool
    deadline: str = Field(description="With any extension.")


class EntrantList(BaseModel):
    items: list[EntrantOut]


class Extension(Deadline, Named):
    pass


class RosterFile(BaseModel):
    file: UploadFile
    dry_run: bool = Field(False, description="Only say what was understood.")
    teams: bool = Field(True, description="Take the file's teams too.")


class RosterRow(BaseModel):
    full_name: str | None
    email: str | None
    student_id: str | None
    team: str | None
    change: Literal["new", "updated", "unchanged"]


class RosterOut(BaseModel):
    platform: str
    columns: dict[str, str] = Field(description="The heading that each field was read from.")
    items: list[RosterRow]
    absent: list[str] = Field(description="On the roster but not in this file. They stay.")
    notes: list[str]


class LinkRequest(Request):
    name: str = Field("", max_length=300, description="Just this student or team.")
    again: bool = Field(False, description="Also replace the links that are not yet used.")


class LinkOut(BaseModel):
    full_name: str | None
    email: str | None
    student_id: str | None
    link: str


class LinkList(BaseModel):
    mailed: int
    remaining: int = Field(description="Still to be mailed; ask again, without `again`.")
    items: list[LinkOut] = Field(description="The links that were not mailed.")


class Claim(Request):
    link: str = Field(max_length=500, description="The whole link, or its last part.")
