"""The JSON routes of duels."""

from datetime import UTC, datetime
from typing import Literal

from apiflask import APIBlueprint
from pydantic import BaseModel, Field, StrictBool, StrictInt, StrictStr
from sqlalchemy.orm import Session

from api import present, schemas
from api.context import database, page_of, reader, settings
from api.identity import signed_in
from api.v1 import TOKEN, paged
from ladder import duels
from ladder.models import RUNNING, Duel
from referee.duel import Role

routes = APIBlueprint("duels", __name__, tag="Duels")


class NewDuel(schemas.Request):
    new: schemas.Id
    old: schemas.Id
    seed: StrictStr | StrictInt | None = Field(None, description="By default, 128 secret bits.")
    cap: schemas.Whole | None = Field(None, description="The most deals; by default, 20,000.")
    options: dict[str, StrictBool | StrictInt] = Field({})


class Duellist(schemas.Named):
    bot_id: int


class DuelOut(BaseModel):
    id: int
    game: str
    status: Literal["running", "finished", "failed"]
    error: str | None = Field(description="Why the server failed to play it.")
    new: Duellist
    old: Duellist
    options: dict[str, StrictBool | int]
    seed: str | None = Field(description="Null while the duel runs.")
    cap: int
    verdict: Literal["undecided", "better", "worse", "no difference found", "forfeit"]
    capped: bool = Field(description="Whether the deals ran out before the test decided.")
    forfeited_by: list[Role]
    elo: float | None = Field(description="NEW's lead over OLD.")
    low: float | None
    high: float | None
    deals: int
    wins: int
    draws: int
    losses: int
    fouls: dict[str, int]
    progress: float = Field(description="From 0 to 1 as a verdict nears. It may fall back.")
    matches: list[int] = Field(description="The id of each block's match.")
    created_at: datetime


class DuelList(schemas.Paged):
    items: list[DuelOut]


def shown(session: Session, duel: Duel) -> DuelOut:
    return DuelOut(
        **{name: getattr(duel, name) for name in ("id", "status", "error", "options", "cap")},
        **duels.terms_of(duel).report(duels.score_of(duel)),
        game=duel.new.game,
        new=Duellist(bot_id=duel.new_id, **present.named(duel.new)),
        old=Duellist(bot_id=duel.old_id, **present.named(duel.old)),
        seed=None if duel.status == RUNNING else duel.seed,
        matches=duels.match_ids(session, duel),
        created_at=datetime.fromtimestamp(duel.created_at, UTC),
    )


@routes.post("/duels")
@routes.input(NewDuel, arg_name="body")
@routes.output(DuelOut, 202)
@routes.doc(security=TOKEN, responses=[401, 404, 409, 429])
def start_duel(body: NewDuel) -> DuelOut:
    """Ask whether one bot is better than another, privately and unrated"""
    terms = (body.new, body.old, None if body.seed is None else str(body.seed), body.cap)
    with database().write() as session:
        duel = duels.start_duel(session, settings(), signed_in(), *terms, body.options)
        return shown(session, duel)


@routes.get("/duels")
@routes.input(schemas.Paging, location="query", arg_name="paging")
@routes.output(DuelList)
@routes.doc(security=TOKEN, responses=[401])
def list_duels(paging: schemas.Paging) -> DuelList:
    """The duels that one has asked for, the newest first"""
    rows, more = page_of(duels.own_duels(signed_in()), paging.page, paging.per_page)
    return DuelList(items=[shown(reader(), duel) for duel in rows], **paged(paging, more))


@routes.get("/duels/<int:duel_id>")
@routes.output(DuelOut)
@routes.doc(security=TOKEN)
def get_duel(duel_id: int) -> DuelOut:
    """One duel, for its participants"""
    return shown(reader(), duels.get_duel(reader(), duel_id))
