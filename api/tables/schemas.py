"""What the routes of tables take and give."""

from typing import Any, Literal

from pydantic import BaseModel, Field, StrictBool, StrictInt, StrictStr

from api.schemas import Paged, Paging, Request, Whole


class SeatOut(BaseModel):
    name: str
    kind: Literal["person", "bot", "open"]
    to_move: bool
    can_be_given: bool = Field(description="Whether you may give it to a bot, or open it.")
    payoff: int | float | None = Field(description="Null until the table is finished.")


class TableOut(BaseModel):
    id: int
    protocol: int
    game: str
    options: dict[str, StrictBool | int]
    listed: bool
    finished: bool
    revision: str = Field(description="Send it as `after` to ask whether anything has changed.")
    events: str = Field(description="The path of server-sent events that give each new revision.")
    seats: list[SeatOut]
    notices: list[str]
    error: str | None = Field(description="Why the server failed to run the bots.")
    is_host: bool
    invitation: str | None = Field(description="The page from which friends join.")
    rematch: int | None
    seed: str | None = Field(description="Null until the table is finished.")
    you: int | None = Field(None, description="Your seat. Without one, the rest is null.")
    step: int | None = Field(None, description="How many moves you know of.")
    ask: str | None = Field(None, description="On your move, the callback's name.")
    view: dict[str, Any] | None = Field(None, description="The game's view for your seat.")
    scene: dict[str, Any] | None = Field(None, description="For the site's page; it may change.")


class NewTable(Request):
    game: str
    seats: list[StrictStr | StrictInt] = Field(
        max_length=100, description='Each is "me", "open", a house bot\'s name or a bot\'s id.'
    )
    options: dict[str, StrictBool | StrictInt] = Field({})
    listed: StrictBool = False


class Look(BaseModel):
    after: str | None = Field(None, description="Answer 204 if this is still the revision.")
    since: Whole | None = Field(None, description="For the site's page.")


class AtStep(Request):
    protocol: StrictInt
    step: StrictInt


class NewMove(AtStep):
    move: Any = Field(description="As a bot would return it.")


class Draft(AtStep):
    draft: Any


class Joining(Request):
    invitation: str = Field("", description="The invitation's address, or its last part.")


class NewPlayer(Request):
    player: StrictStr | StrictInt = Field(description="\"open\", a house bot's name or a bot's id.")


class Leaving(BaseModel):
    keep: bool = Field(False, description="Answer 409 if leaving would close the table.")


class HintOut(BaseModel):
    hint: dict[str, Any] | None = Field(description="Null until it is ready; ask again.")


class TableId(BaseModel):
    id: int


class TableSummary(TableId):
    game: str
    seats: list[str | None] = Field(description="Names, and null for an open seat.")
    finished: bool


class TableFilter(Paging):
    mine: bool = Field(False, description="Your own tables, in place of the listed ones.")


class TableList(Paged):
    items: list[TableSummary]


class TableMessage(BaseModel):
    seat: int
    move: int
    text: str


class TableLog(BaseModel):
    messages: list[TableMessage]
