"""What the route of copied code gives."""

from pydantic import BaseModel, Field


class PairOut(BaseModel):
    names: list[str]
    score: float = Field(description="From 0 to 1: how much of the smaller one is in the other.")


class PairList(BaseModel):
    items: list[PairOut]
    pending: bool = Field(description="The entries have changed, and a worker is comparing them.")
