"""The JSON routes of duels."""

from api.blueprints import TOKEN, json_blueprint
from api.context import database, page_of, reader, settings
from api.duels.present import present_duel
from api.duels.schemas import DuelList, DuelOut, NewDuel
from api.identity import signed_in
from api.schemas import Paging, paged
from ladder.duels import duels
from ladder.jobs import cancelling

routes = json_blueprint("duels", tag="Duels")


@routes.post("/duels")
@routes.input(NewDuel, arg_name="body")
@routes.output(DuelOut, 202)
@routes.doc(security=TOKEN, responses=[401, 404, 409, 429])
def start_duel(body: NewDuel) -> DuelOut:
    """Ask whether one bot is better than another, privately and unrated"""
    terms = (body.new, body.old, None if body.seed is None else str(body.seed), body.cap)
    with database().write() as session:
        duel = duels.start_duel(session, settings(), signed_in(), *terms, body.options, body.by)
        return present_duel(session, duel)


@routes.get("/duels")
@routes.input(Paging, location="query", arg_name="paging")
@routes.output(DuelList)
@routes.doc(security=TOKEN, responses=[401])
def list_duels(paging: Paging) -> DuelList:
    """The duels that one has asked for, the newest first"""
    rows, more = page_of(duels.own_duels(signed_in()), paging.page, paging.per_page)
    return DuelList(items=[present_duel(reader(), duel) for duel in rows], **paged(paging, more))


@routes.get("/duels/<int:duel_id>")
@routes.output(DuelOut)
@routes.doc(security=TOKEN)
def get_duel(duel_id: int) -> DuelOut:
    """One duel, for its participants"""
    return present_duel(reader(), duels.get_duel(reader(), duel_id))


@routes.post("/duels/<int:duel_id>/cancel")
@routes.output(DuelOut)
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def cancel_duel(duel_id: int) -> DuelOut:
    """Cancel a duel that one has asked for; an admin may cancel anyone's"""
    with database().write() as session:
        return present_duel(session, cancelling.cancel_duel(session, duel_id, signed_in()))
