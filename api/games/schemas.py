"""The JSON form of the list of games."""

from pydantic import BaseModel, Field


class GameOut(BaseModel):
    name: str
    title: str
    seats: list[int] = Field(description="Each number of bots that a match may have.")
    source: str = Field(description="`built-in`, `folder`, `package` or `openspiel`.")


class Games(BaseModel):
    items: list[GameOut]
