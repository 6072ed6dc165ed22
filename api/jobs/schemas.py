"""What the route of the queue gives."""

from typing import Literal

from pydantic import BaseModel, Field


class WaitingOut(BaseModel):
    kind: Literal["check", "match"]
    id: int = Field(description="Of the bot that is checked, or of the match.")
    duel_id: int | None = Field(description="Set if the match is a block of a duel.")
    status: Literal["queued", "running"]
    may_cancel: bool
    progress: float = Field(description="The part of a match that is played, from 0 to 1.")
    seconds_left: int | None = Field(description="A rough estimate; null while no worker runs.")


class WaitingList(BaseModel):
    items: list[WaitingOut]
    count: int = Field(description="How many there are, of which `items` holds the first 100.")
