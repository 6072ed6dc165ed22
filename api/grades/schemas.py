"""What the routes of baselines and grades take and give."""

from apiflask.fields import UploadFile
from pydantic import BaseModel, Field

from api.contests.schemas import Named
from api.schemas import Request, Whole


class _Threshold(BaseModel):
    share: float = Field(description="Of the points, which an entry needs; between 0 and 1.")
    points: float
    hidden: bool = False
    cap: Whole | None = Field(None, description="The most deals that an entry plays against it.")


class NamedBaseline(_Threshold, Request):
    bot: str = Field(max_length=200, description="A house bot, or a baseline that is set already.")


class UploadedBaseline(_Threshold):
    file: UploadFile


class BaselineOut(BaseModel):
    name: str
    share: float
    points: float
    hidden: bool
    cap: int
    status: str
    bot_id: int | None = Field(description="For the staff.")
    error: str | None = Field(description="Why it was rejected, for the staff.")


class BaselineList(BaseModel):
    items: list[BaselineOut]


class ResultOut(BaseModel):
    name: str
    needed: float
    share: float | None
    low: float | None
    high: float | None
    deals: int
    passed: bool
    close: bool = Field(description="Play reached the cap with the threshold inside the interval.")
    pending: bool
    matches: list[int]


class Practice(BaseModel):
    items: list[ResultOut]


class GradeOut(BaseModel):
    id: int
    name: str | None
    full_name: str | None
    student_id: str | None
    team: str | None
    entry: int | None
    points: float | None = Field(description="Null while it is pending.")
    late: bool
    pending: bool
    note: str | None = Field(description="Set when staff have overridden the points.")
    baselines: list[ResultOut]


class GradeList(BaseModel):
    items: list[GradeOut]
    released: bool
    stalled: int = Field(description="Matches that the server gave up on, which staff can retry.")


class Override(Named):
    points: float | None = Field(description="Null takes the override back.")
    note: str = ""


class FileShape(BaseModel):
    plain: bool = Field(False, description="Every detail, whatever the roster's platform.")
