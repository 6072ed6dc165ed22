"""The home page, and a game's pages: its leaderboard, its grid, and the two ways to upload."""

from functools import cache

from flask import redirect, render_template, request, send_from_directory, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import ColumnElement, select

from api.blueprints import page_blueprint
from api.bots.present import present_bot
from api.bots.schemas import BotOut
from api.context import database, game_at, ladder_at, page_of, reader, settings
from api.downloads import download
from api.errors import status_of
from api.forms import number_in_address, search_in_address, source_in_form
from api.identity import signed_in, visitor
from api.ratings.present import present_board_entry, present_opponent
from ladder.bots.bots import accept_upload
from ladder.bots.models import ACTIVE, Bot
from ladder.bots.search import bots_matching
from ladder.ratings.models import Ladder, Meeting
from ladder.ratings.standings import leaderboard
from referee.errors import InputError, UnavailableGameError
from referee.folders import web_folder
from referee.games import game_names, get_game
from worker.runtimes.interface import Runtime
from worker.runtimes.registry import DEFAULT_RUNTIME, RUNTIMES

routes = page_blueprint("games")

_BOARD_ROWS = 500
_GRID_ROWS = 12
_OWN_ROWS = 15
_ANY_HAND: list[object] = ["SA", "HK", "CQ", "DJ"]
"""Stands on the home page for a game that does not say where its cards lie."""


@routes.get("/")
def home() -> str:
    hands = {name: _sample_hand(name) for name in game_names()}
    return render_template(
        "games/home.html",
        hands=hands,
        own=_own_bots((Bot.status == ACTIVE) & Bot.contest_id.is_(None)),
    )


@cache
def _sample_hand(name: str) -> list[object]:
    shown = get_game(name)
    seats = shown.seats_for(shown.ladder_bots)
    zones = shown.start("cardhall", seats, shown.read_options({})).zones()
    seen = (list(zone.cards) for zone in zones if zone.cards and 0 in zone.seen_by)
    return next(seen, [card for zone in zones for card in zone.cards] or _ANY_HAND)


def _own_bots(condition: ColumnElement[bool]) -> list[BotOut]:
    if not (user := visitor()):
        return []
    own = select(Bot).where(Bot.owner_id == user.id, condition).order_by(Bot.id.desc())
    return list(map(present_bot, reader().scalars(own.limit(_OWN_ROWS))))


@routes.get("/games/<name>")
def game(name: str) -> ResponseReturnValue:
    # An open page polls for changes, and most of the time there are none.
    if request.args.get("since") == str(_revision(name)):
        return "", 204
    return _board(name)


def _revision(name: str) -> int | None:
    return reader().scalar(select(Ladder.fitted_revision).where(Ladder.name == ladder_at(name)))


def _board(name: str, error: InputError | None = None) -> str:
    revision, page = _revision(name), number_in_address("page", 1, least=1)
    search = search_in_address()
    query = leaderboard(name)
    if search:
        query = query.where(bots_matching(search))
    rows, more = page_of(query, page, _BOARD_ROWS)
    entries = list(map(present_board_entry, rows))
    try:
        get_game(name)
    except UnavailableGameError as why:
        values = {"name": name, "why": why, "entries": entries, "page": page, "more": more}
        return render_template("games/stopped.html", **values)
    return render_template(
        "games/game.html",
        game=game_at(name),
        entries=entries,
        own=_own_bots(Bot.ladder == name),
        revision=revision,
        search=search,
        page=page,
        more=more,
        error=error,
    )


@routes.get("/games/<name>/head-to-head")
def head_to_head(name: str) -> str:
    shown = game_at(name)
    best, _ = page_of(leaderboard(name), 1, _GRID_ROWS)
    ids = [bot.id for bot in best]
    among = select(Meeting).where(Meeting.bot_id.in_(ids), Meeting.opponent_id.in_(ids))
    meetings = {
        (met.bot_id, met.opponent_id): present_opponent(met)
        for met in reader().scalars(among.where(Meeting.wins + Meeting.draws + Meeting.losses > 0))
    }
    entries = list(map(present_board_entry, best))
    return render_template(
        "games/head_to_head.html", game=shown, entries=entries, meetings=meetings
    )


@routes.get("/games/<name>/editor")
def editor(name: str, error: InputError | None = None) -> str:
    shown, runtime = game_at(name), _chosen_runtime()
    filename = _starter_name(name, runtime)
    source = runtime.starter(shown, filename).decode()
    fields = {"name": "my bot", "filename": filename, "source": source}
    return render_template(
        "games/editor.html",
        **{field: request.form.get(field, default) for field, default in fields.items()},
        game=shown,
        runtimes=[each for each in RUNTIMES.values() if each.plays(shown) and not each.is_binary],
        error=error,
    )


@routes.post("/games/<name>")
def upload(name: str) -> ResponseReturnValue:
    game_at(name)
    owner, typed = signed_in(), request.form.get("source")
    try:
        sent = source_in_form()
        with database().write() as session:
            bot_name = request.form.get("name", "")
            bot = accept_upload(session, settings(), owner, name, bot_name, *sent)
    except InputError as error:
        return (_board if typed is None else editor)(name, error), status_of(error)
    return redirect(url_for("pages.bots.bot", bot_id=bot.id), 303)


@routes.get("/games/<name>/starter")
def download_starter(name: str) -> ResponseReturnValue:
    shown, runtime = game_at(name), _chosen_runtime()
    filename = _starter_name(name, runtime)
    return download(runtime.starter(shown, filename), filename, f"text/x-{runtime.name}")


@routes.get("/games/<name>/web/<path:file>")
def web_file(name: str, file: str) -> ResponseReturnValue:
    return send_from_directory(web_folder(game_at(name), file), file)


def _chosen_runtime() -> Runtime:
    return RUNTIMES.get(request.args.get("language", ""), DEFAULT_RUNTIME)


def _starter_name(game_name: str, runtime: Runtime) -> str:
    return f"{game_name}_bot{runtime.suffix}"
