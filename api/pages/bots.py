"""A bot's page."""

from flask import redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from api import present
from api.context import database, game_at, page_of, reader
from api.identity import owns, require_owner
from api.pages.helpers import blueprint, number_in_address
from ladder import bots
from ladder.accounts import find_user
from ladder.conduct import head_to_head
from ladder.errors import NotFoundError
from ladder.visibility import newest_matches

routes = blueprint("bots")

_ROWS = 25


@routes.get("/bots/<int:bot_id>")
def bot(bot_id: int) -> str:
    stored, page = bots.get_bot(reader(), bot_id), number_in_address("page", 1, least=1)
    matches, more = page_of(newest_matches(bot_id), page, _ROWS)
    versions, _ = page_of(bots.versions(stored.owner_id, stored.ladder, stored.name), 1, _ROWS)
    opponents_page = number_in_address("opponents", 1, least=1)
    meetings, more_opponents = page_of(head_to_head(bot_id), opponents_page, _ROWS)
    return render_template(
        "bot.html",
        bot=present.bot(stored),
        is_own=owns(stored),
        versions=list(map(present.bot, versions)),
        matches=list(map(present.match, matches)),
        opponents=list(map(present.opponent, meetings)),
        opponents_page=opponents_page,
        more_opponents=more_opponents,
        page=page,
        more=more,
    )


@routes.get("/users/<owner>/<game>/<name>")
def newest(owner: str, game: str, name: str) -> str:
    user = find_user(reader(), owner)
    if user and name.isprintable():
        found = reader().scalar(bots.versions(user.id, game_at(game).name, name).limit(1))
        if found:
            return bot(found.id)
    raise NotFoundError(f"{owner[:40]} has no {game[:40]} bot named {name[:40]}")


@routes.get("/bots/<int:bot_id>/source")
def source(bot_id: int) -> ResponseReturnValue:
    return present.source(bots.get_bot(reader(), bot_id))


@routes.post("/bots/<int:bot_id>/retire")
def retire(bot_id: int) -> ResponseReturnValue:
    with database().write() as session:
        bots.retire(session, require_owner(bots.get_bot(session, bot_id)))
    return redirect(url_for(".bot", bot_id=bot_id), 303)


@routes.post("/bots/<int:bot_id>/resume")
def resume(bot_id: int) -> ResponseReturnValue:
    with database().write() as session:
        bots.resume(session, require_owner(bots.get_bot(session, bot_id)))
    return redirect(url_for(".bot", bot_id=bot_id), 303)
