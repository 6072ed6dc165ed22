"""A bot's page."""

from typing import Any, Literal

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Select

from api.blueprints import page_blueprint
from api.bots.present import present_bot, source_download
from api.bots.source import shown_source
from api.context import database, ladder_at, page_of, reader
from api.forms import number_in_address
from api.identity import owns, require_owner
from api.matches.present import present_match
from api.ratings.present import present_opponent
from api.ratings.scale import Scale
from ladder.accounts.accounts import find_user
from ladder.bots import bots
from ladder.bots.models import Bot
from ladder.errors import NotFoundError
from ladder.matches.models import StoredMatch
from ladder.matches.visibility import newest_matches
from ladder.ratings.play_stats import head_to_head
from referee.errors import InputError

routes = page_blueprint("bots")

_ROWS = 25
_FILTERS: dict[str, Literal["lost", "fouled"] | None] = {
    "": None,
    "losses": "lost",
    "fouls": "fouled",
}


def about(stored: Bot) -> dict[str, Any]:
    """The template variables that all of a bot's pages share."""
    versions, _ = page_of(bots.versions(stored.owner_id, stored.ladder, stored.name), 1, _ROWS)
    upload_to = (
        url_for("pages.contests.enter", contest_id=stored.contest_id)
        if stored.contest_id
        else url_for("pages.games.upload", name=stored.game)
    )
    return {
        "upload_to": upload_to,
        "upload_as": None if stored.contest_id else stored.name,
        "bot": present_bot(stored),
        "is_own": owns(stored),
        "is_disabled": stored.disabled,
        "versions": list(map(present_bot, versions)),
    }


@routes.get("/bots/<int:bot_id>")
def bot(bot_id: int) -> str:
    stored = bots.get_bot(reader(), bot_id)
    shown, page = about(stored), number_in_address("page", 1, least=1)
    only = request.args.get("only", "")
    matches, more = page_of(_matches(bot_id, only), page, _ROWS)
    opponents_page = number_in_address("opponents", 1, least=1)
    meetings, more_opponents = page_of(head_to_head(bot_id), opponents_page, _ROWS)
    rated = [version for version in reversed(shown["versions"]) if version.rating]
    return render_template(
        "bots/bot.html",
        **shown,
        source=shown_source(stored) if shown["bot"].error else None,
        rated=rated,
        scale=Scale.covering([version.rating for version in rated]),
        only=only,
        matches=list(map(present_match, matches)),
        opponents=list(map(present_opponent, meetings)),
        opponents_page=opponents_page,
        more_opponents=more_opponents,
        page=page,
        more=more,
    )


def _matches(bot_id: int, only: str) -> Select[StoredMatch]:
    if only not in _FILTERS:
        raise InputError(f"only must be losses or fouls, not {only[:40]!r}")
    return newest_matches(bot_id, _FILTERS[only])


@routes.get("/users/<owner>/<game>/<name>")
def playing(owner: str, game: str, name: str) -> str:
    user = find_user(reader(), owner)
    if user and name.isprintable():
        found = bots.playing_version(reader(), user.id, ladder_at(game), name)
        if found:
            return bot(found.id)
    raise NotFoundError(f"{owner[:40]} has no {game[:40]} bot named {name[:40]}")


@routes.get("/bots/<int:bot_id>/source")
def source(bot_id: int) -> ResponseReturnValue:
    return source_download(bots.get_bot(reader(), bot_id))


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
