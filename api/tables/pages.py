"""The lobby, the page from which a friend joins, a table's page, and its replay."""

from flask import Response, jsonify, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markdown_it import MarkdownIt
from markupsafe import Markup
from sqlalchemy import select

from api.blueprints import page_blueprint
from api.context import database, game_at, page_of, reader, settings
from api.errors import status_of
from api.forms import number_in_address
from api.identity import signed_in, visitor_id
from api.tables.guests import as_guest, person
from api.tables.listing import row_of
from api.tables.present import present_table
from api.tables.routes import get_record, never_stored
from ladder.bots.models import ACTIVE, Bot
from ladder.errors import ConflictError, NotFoundError
from ladder.tables import access, bot_moves, hints, lobby, play
from ladder.tables.holders import holders_of
from ladder.tables.models import Seat, StoredTable
from referee.errors import InputError
from referee.folders import own_file
from referee.game import Game
from referee.games import get_game
from referee.records.frames import Data, game_frames, outline
from referee.records.record import Record

routes = page_blueprint("tables")
routes.after_request(never_stored)

_ROWS = 25
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


def _bots(game: str) -> list[dict[str, object]]:
    """The bots that can take a seat: house bots first, then the visitor's own, then the rest."""
    bots = reader().scalars(select(Bot).where(Bot.ladder == game, Bot.status == ACTIVE))
    ordered = sorted(bots, key=lambda b: (not b.is_house, b.owner_id != visitor_id(), b.id))
    return [
        {"player": b.name, "label": b.name}
        if b.is_house
        else {"player": str(b.id), "label": f"{b.name}, by {b.owner.name}"}
        for b in ordered
    ]


@routes.get("/tables")
def index(error: InputError | None = None) -> str:
    game = game_at(request.values["game"]) if request.values.get("game") else None
    page = number_in_address("page", 1, least=1)
    own, more_own = page_of(access.own_tables(person()), page, _ROWS)
    listed, more = page_of(access.listed_tables(), page, _ROWS)
    return render_template(
        "tables/tables.html",
        game=game,
        bots=_bots(game.name) if game else [],
        own=[row_of(table, person()) for table in own],
        listed=[row_of(table, person()) for table in listed if table not in own],
        page=page,
        more=more or more_own,
        error=error,
    )


@routes.post("/tables")
def start() -> ResponseReturnValue:
    host, form = signed_in(), request.form
    game = game_at(form.get("game", ""))
    players = [lobby.ME, *filter(None, form.getlist("seat"))]
    # A browser sends nothing for a switch that is off, so the form sends "false" ahead of it.
    options = {o.name: form.getlist(o.name)[-1] for o in game.options if o.name in form}
    try:
        with database().write() as session:
            terms = (host, game.name, players, options, "listed" in form)
            opened = lobby.open_table(session, settings(), *terms)
    except InputError as error:
        return index(error), status_of(error)
    return redirect(url_for(".table", table_id=opened.id), 303)


@routes.get("/tables/<int:table_id>")
def table(table_id: int) -> ResponseReturnValue:
    found = access.get_table(reader(), person(), table_id)
    if not access.seat_of(found, person()):
        return _join_page(found)
    game = get_game(found.game)
    start = {
        "table": present_table(found, person()).model_dump(),
        "bots": _bots(found.game),
        "adviser": hints.adviser_of(game),
    }
    return render_template(
        "tables/table.html", game=game, options=found.options, help=_help(game), start=start
    )


def _help(game: Game) -> Markup:
    """The rules in a player's words."""
    if path := own_file(game, "web/help.md"):
        return Markup(_MARKDOWN.render(path.read_text("utf-8", "replace")))
    if path := own_file(game, "web/help.txt"):
        return Markup("<p>{}</p>").format(path.read_text("utf-8", "replace"))
    return Markup()


@routes.get("/tables/<int:table_id>/join/<invitation>")
def invited(table_id: int, invitation: str) -> ResponseReturnValue:
    found = access.get_table(reader(), person(), table_id, invitation)
    if access.seat_of(found, person()):
        return redirect(url_for(".table", table_id=table_id), 303)
    return _join_page(found, invitation)


@routes.post("/tables/<int:table_id>/join")
def join(table_id: int) -> ResponseReturnValue:
    invitation = request.form.get("invitation", "")
    response = make_response(redirect(url_for(".table", table_id=table_id), 303))
    newcomer = as_guest(response)
    try:
        with database().write() as session:
            found = access.get_table(session, newcomer, table_id, invitation, lock=True)
            lobby.join(session, settings(), found, newcomer, request.form.get("name", ""))
    except InputError as error:
        found = access.get_table(reader(), person(), table_id, invitation)
        return _join_page(found, invitation, error), status_of(error)
    return response


def _join_page(
    found: StoredTable, invitation: str = "", error: InputError | None = None
) -> Response:
    try:
        has_room = bool(lobby.free_seat(found, person()))
    except ConflictError as reason:
        has_room, error = False, reason
    lost = access.lost_seat(found, person())
    page = render_template(
        "tables/table_join.html",
        table=found,
        game=get_game(found.game),
        invitation=invitation,
        has_room=has_room,
        lost=lost,
        old_name=next(
            (h.name for s in found.seats for h in holders_of(s) if person().sat_in(h)), ""
        ),
        has_replay=found.finished and (found.listed or lost or access.takes_part(found, person())),
        is_host=visitor_id() == found.host_id,
        error=error,
    )
    response = make_response(page)
    as_guest(response)  # Set the cookie now, so that a double click takes only one seat.
    return response


@routes.post("/tables/<int:table_id>/close")
def close(table_id: int) -> ResponseReturnValue:
    with database().write() as session:
        lobby.close(session, access.get_table(session, person(), table_id, lock=True), person())
    return redirect(url_for(".index"), 303)


@routes.get("/tables/<int:table_id>/replay")
def replay(table_id: int) -> str:
    record, game = _chosen_game(table_id)
    own = access.seat_of(access.get_table(reader(), person(), table_id), person())
    match = outline(record) | {"atTable": True, "followed": own.position if own else 0}
    shown_first = {"match": match, "game": game}
    return render_template(
        "tables/table_replay.html", table_id=table_id, game=record.match.game, replay=shown_first
    )


@routes.get("/tables/<int:table_id>/game")
def game(table_id: int) -> Response:
    """Only the replay viewer calls this, so the format may change."""
    return jsonify(_chosen_game(table_id)[1])


@routes.get("/tables/<int:table_id>/record")
def record(table_id: int) -> Response:
    return get_record(table_id)


def _chosen_game(table_id: int) -> tuple[Record, Data]:
    found = access.get_table(reader(), person(), table_id)
    record, rotation = play.record_of(found), number_in_address("rotation", 0)
    if rotation not in record.match.rotations():
        raise NotFoundError(f"table {table_id} has no rotation {rotation}")
    messages = [
        {"bot": message["seat"], "move": message["move"], "text": message["text"]}
        for message in bot_moves.own_messages(reader(), found, visitor_id())
        if message["seat"] in record.match.seating(rotation)
    ]
    frames = game_frames(record, 0, rotation, record.results.games[rotation])
    earlier = [_earlier_holders(found.seats[place]) for place in record.match.seating(rotation)]
    return record, frames | {"messages": messages, "commands": [], "earlier": earlier}


def _earlier_holders(seat: Seat) -> list[Data]:
    """Each made the seat's moves up to `until`, which for the last holder is None."""
    holders = holders_of(seat)
    ends = [*(each.since for each in holders[1:]), None]
    return [
        {"name": holder.name, "until": until}
        for holder, until in zip(holders, ends, strict=False)
        if holder.ending
    ]
