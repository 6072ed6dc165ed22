"""What the routes of bots take and give."""

from datetime import datetime
from typing import Literal

from apiflask.fields import UploadFile
from pydantic import BaseModel, Field


class NewBot(BaseModel):
    game: str
    name: str = Field("", description="By default, the file's name without its ending.")
    file: UploadFile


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


class PlayStats(BaseModel):
    foul_rate: float | None = Field(description="The share of its rated deals lost by its fouls.")
    cpu_seconds: float = Field(description="Used over all its rated deals.")
    cpu_seconds_per_deal: float | None
    paused: bool = Field(description="Whether it gets no rated matches, since it kept fouling.")


class Named(BaseModel):
    name: str
    owner: str
    version: int


class BotOut(PlayStats, Named):
    id: int
    game: str
    contest: int | None = Field(description="The contest that it plays in, if any.")
    status: Literal["checking", "active", "rejected", "retired"]
    error: str | None = Field(description="Why it was rejected. For its owner alone.")
    warning: str | None = Field(description="For its owner alone.")
    pause_reason: str | None = Field(description="For its owner alone.")
    rating: Rated | None
    created_at: datetime
