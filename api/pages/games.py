"""The home page, and a game's leaderboard with its upload form."""

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import select

from api import present
from api.context import database, game_at, page_of, reader, settings
from api.errors import status_of
from api.identity import signed_in, visitor
from api.pages.helpers import blueprint, file_in_form, number_in_address
from ladder.bots import accept_upload
from ladder.models import Bot
from ladder.standings import leaderboard
from referee.bots.program import starter
from referee.errors import InputError

routes = blueprint("games")

_BOARD_ROWS = 500
_OWN_ROWS = 10


@routes.get("/")
def home() -> str:
    return render_template("home.html")


@routes.get("/games/<name>")
def game(name: str, error: InputError | None = None) -> str:
    shown, page = game_at(name), number_in_address("page", 1, least=1)
    rows, more = page_of(leaderboard(name), page, _BOARD_ROWS)
    own: list[Bot] = []
    if user := visitor():
        uploads = select(Bot).where(Bot.owner_id == user.id, Bot.ladder == name)
        own += reader().scalars(uploads.order_by(Bot.id.desc()).limit(_OWN_ROWS))
    return render_template(
        "game.html",
        game=shown,
        entries=list(map(present.board_entry, rows)),
        own=list(map(present.bot, own)),
        page=page,
        more=more,
        error=error,
    )


@routes.post("/games/<name>")
def upload(name: str) -> ResponseReturnValue:
    game_at(name)
    owner = signed_in()
    try:
        sent = (request.form.get("name", ""), *file_in_form())
        with database().write() as session:
            bot = accept_upload(session, settings(), owner, name, *sent)
    except InputError as error:
        return game(name, error), status_of(error)
    return redirect(url_for("pages.bots.bot", bot_id=bot.id), 303)


@routes.get("/games/<name>/starter")
def download_starter(name: str) -> ResponseReturnValue:
    filename = f"{name}_bot.py"
    return present.download(starter(game_at(name), filename), filename, "text/x-python")
