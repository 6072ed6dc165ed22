"""The JSON routes of tables."""

from typing import Any

from flask import Response
from sqlalchemy.orm import Session

from api.blueprints import MAYBE_TOKEN, TOKEN, json_blueprint
from api.context import database, page_of, reader, settings
from api.downloads import download
from api.identity import signed_in
from api.schemas import paged
from api.tables.guests import person
from api.tables.present import present_table, table_response
from api.tables.schemas import (
    AtStep,
    Draft,
    HintOut,
    Joining,
    Leaving,
    Look,
    NewMove,
    NewPlayer,
    NewTable,
    TableFilter,
    TableId,
    TableList,
    TableLog,
    TableMessage,
    TableOut,
    TableSummary,
)
from ladder.tables import access, bot_moves, hints, lobby, play, rematches
from ladder.tables.models import StoredTable

routes = json_blueprint("tables", tag="Tables", allows_guests=True)


@routes.after_request
def never_stored(response: Response) -> Response:
    response.headers["Cache-Control"] = "private, no-store"
    return response


def _locked(session: Session, table_id: int, invitation: str = "") -> StoredTable:
    return access.get_table(session, person(), table_id, invitation, lock=True)


@routes.post("/tables")
@routes.input(NewTable, arg_name="body")
@routes.output(TableOut, 201)
@routes.doc(security=TOKEN, responses=[401, 404, 409])
def open_table(body: NewTable) -> TableOut:
    """Open a table, and deal"""
    terms = (signed_in(), body.game, body.seats, body.options, body.listed)
    with database().write() as session:
        table = lobby.open_table(session, settings(), *terms)
    return present_table(table, person())


@routes.get("/tables")
@routes.input(TableFilter, location="query", arg_name="paging")
@routes.output(TableList)
@routes.doc(security=MAYBE_TOKEN)
def list_tables(paging: TableFilter) -> TableList:
    """The listed tables that have a seat free, or one's own"""
    query = access.own_tables(person()) if paging.mine else access.listed_tables()
    rows, more = page_of(query, paging.page, paging.per_page)
    items = [
        TableSummary(id=t.id, game=t.game, seats=[s.name for s in t.seats], finished=t.finished)
        for t in rows
    ]
    return TableList(items=items, **paged(paging, more))


@routes.get("/tables/<int:table_id>")
@routes.input(Look, location="query", arg_name="look")
@routes.output(TableOut)
@routes.doc(security=MAYBE_TOKEN)
def get_table(table_id: int, look: Look) -> Response:
    """A table, with your own seat's view"""
    if look.after and access.is_unchanged(reader().connection(), table_id, look.after):
        return Response(status=204)
    asker = person()
    return table_response(access.get_table(reader(), asker, table_id), asker, look.since)


@routes.post("/tables/<int:table_id>/moves")
@routes.input(NewMove, arg_name="body")
@routes.output(TableOut)
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def make_move(table_id: int, body: NewMove) -> Response:
    """Make your move"""
    mover = person()
    with database().write() as session:
        table = play.make_move(session, table_id, mover, body.protocol, body.step, body.move)
    return table_response(table, mover)


@routes.post("/tables/<int:table_id>/drafts")
@routes.input(Draft, arg_name="body")
@routes.doc(security=TOKEN, responses=[200, 401, 403, 409])
def review_draft(table_id: int, body: Draft) -> dict[str, Any]:
    """Review an unfinished move, for the site's own page; the shape may change"""
    table = access.get_table(reader(), person(), table_id)
    seat = access.own_seat(table, person())
    return play.review(table, seat, body.protocol, body.step, body.draft)


@routes.post("/tables/<int:table_id>/hint")
@routes.input(AtStep, arg_name="body")
@routes.output(HintOut)
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def ask_for_hint(table_id: int, body: AtStep) -> HintOut:
    """What a house bot would do in your place, for the site's own page; the shape may change"""
    with database().write() as session:
        table = _locked(session, table_id)
        seat = access.own_seat(table, person())
        return HintOut(hint=hints.ask_for_hint(session, table, seat, body.protocol, body.step))


@routes.post("/tables/<int:table_id>/join")
@routes.input(Joining, arg_name="body")
@routes.output(TableOut)
@routes.doc(security=TOKEN, responses=[401, 409])
def join_table(table_id: int, body: Joining) -> TableOut:
    """Take an open seat"""
    with database().write() as session:
        table = _locked(session, table_id, body.invitation.rpartition("/")[2])
        lobby.join(session, settings(), table, person(), signed_in().name)
    return present_table(table, person())


@routes.post("/tables/<int:table_id>/leave")
@routes.input(Leaving, location="query", arg_name="terms")
@routes.output(TableId)
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def leave_table(table_id: int, terms: Leaving) -> TableId:
    """Leave your seat open"""
    with database().write() as session:
        lobby.leave(session, _locked(session, table_id), person(), terms.keep)
    return TableId(id=table_id)


@routes.post("/tables/<int:table_id>/close")
@routes.output(TableId)
@routes.doc(security=TOKEN, responses=[401, 403])
def close_table(table_id: int) -> TableId:
    """Delete a table that you host"""
    with database().write() as session:
        lobby.close(session, _locked(session, table_id), person())
    return TableId(id=table_id)


@routes.post("/tables/<int:table_id>/seats/<int:seat>")
@routes.input(NewPlayer, arg_name="body")
@routes.output(TableOut)
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def give_seat(table_id: int, seat: int, body: NewPlayer) -> TableOut:
    """Give an empty or abandoned seat to a bot, or open it"""
    with database().write() as session:
        table = _locked(session, table_id)
        lobby.give_seat(session, settings(), table, person(), seat, body.player)
    return present_table(table, person())


@routes.post("/tables/<int:table_id>/rematch")
@routes.output(TableId, 201)
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def rematch(table_id: int) -> TableId:
    """A new table for the same players"""
    with database().write() as session:
        return TableId(
            id=rematches.rematch(session, settings(), _locked(session, table_id), person())
        )


@routes.get("/tables/<int:table_id>/record")
@routes.doc(security=MAYBE_TOKEN, responses=[200, 409])
def get_record(table_id: int) -> Response:
    """The file that `cardhall replay` reads, once the game is over"""
    record = play.record_of(access.get_table(reader(), person(), table_id))
    return download(record.dump(), f"table-{table_id}.json")


@routes.get("/tables/<int:table_id>/log")
@routes.output(TableLog)
@routes.doc(security=TOKEN, responses=[401])
def get_log(table_id: int) -> TableLog:
    """What your own bots wrote; empty until the game is over"""
    table = access.get_table(reader(), person(), table_id)
    messages = bot_moves.own_messages(reader(), table, signed_in().id)
    return TableLog(messages=[TableMessage(**message) for message in messages])
