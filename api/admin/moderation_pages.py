"""Where an admin finds users and bots, and suspends, disables or renames them."""

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import ColumnElement, false, select
from sqlalchemy.orm import InstrumentedAttribute, Session

from api.admin.pages import require_admin
from api.blueprints import page_blueprint
from api.context import database, page_of
from api.forms import number_in_address, search_in_address
from api.identity import signed_in
from ladder.accounts.models import DELETED, HOUSE, User
from ladder.admin import moderation, names
from ladder.bots.bots import get_bot
from ladder.bots.models import Bot
from ladder.bots.search import bots_matching, folded
from ladder.contests.access import visible_to
from ladder.errors import ConflictError, NotFoundError

routes = page_blueprint("moderation")
routes.before_request(require_admin)

_ROWS = 25
_MODERATED = (User.folded_name != HOUSE) & ~User.folded_name.startswith(DELETED)


@routes.get("/admin/search")
def search() -> str:
    words = search_in_address()
    pages = {name: number_in_address(name, 1, least=1) for name in ("users", "bots")}
    named = User.folded_name.contains(folded(words), autoescape=True) | (User.name == words)
    found_users = select(User).where(_MODERATED, named | _numbered(User.id, words))
    found_bots = select(Bot).where(
        Bot.owner.has(_MODERATED),
        Bot.contest_id.is_(None) | Bot.contest.has(visible_to(signed_in().id)),
        bots_matching(words) | _numbered(Bot.id, words),
    )
    users, more_users = page_of(found_users.order_by(User.id.desc()), pages["users"], _ROWS)
    bots, more_bots = page_of(found_bots.order_by(Bot.id.desc()), pages["bots"], _ROWS)
    return render_template(
        "admin/search.html",
        words=words,
        pages=pages,
        users=users,
        more_users=more_users,
        bots=[bot for bot in bots if not bot.contest or bot.ladder == bot.contest.ladder],
        more_bots=more_bots,
    )


def _numbered(column: InstrumentedAttribute[int], words: str) -> ColumnElement[bool]:
    return column == int(words) if words.isdecimal() and len(words) < 16 else false()


@routes.post("/admin/users/<int:user_id>/suspend")
def suspend(user_id: int) -> ResponseReturnValue:
    if user_id == signed_in().id:
        raise ConflictError("you cannot suspend yourself")
    with database().write() as session:
        moderation.suspend(session, user := _user(session, user_id))
    return _done(f"{user.name} is suspended.")


@routes.post("/admin/users/<int:user_id>/reinstate")
def reinstate(user_id: int) -> ResponseReturnValue:
    with database().write() as session:
        (user := _user(session, user_id)).suspended = False
    return _done(f"{user.name} is no longer suspended.")


@routes.post("/admin/users/<int:user_id>/hide")
def hide_user_name(user_id: int) -> ResponseReturnValue:
    with database().write() as session:
        names.hide_user_name(session, user := _user(session, user_id))
    return _done(f"User {user_id} is now shown as {user.name}.")


@routes.post("/admin/bots/<int:bot_id>/disable")
def disable(bot_id: int) -> ResponseReturnValue:
    with database().write() as session:
        moderation.disable_bot(session, bot_id, request.form.get("reason", ""))
    return _done(f"Bot {bot_id} is disabled.")


@routes.post("/admin/bots/<int:bot_id>/hide")
def hide_bot_name(bot_id: int) -> ResponseReturnValue:
    with database().write() as session:
        names.hide_bot_name(session, bot := get_bot(session, bot_id))
    return _done(f"Bot {bot_id} is now named {bot.name}.")


def _user(session: Session, user_id: int) -> User:
    if (user := session.scalar(select(User).where(User.id == user_id, _MODERATED))) is None:
        raise NotFoundError(f"there is no user {user_id}")
    return user


def _done(notice: str) -> ResponseReturnValue:
    """Call it only once the change is committed."""
    flash(notice)
    return redirect(url_for(".search", q=search_in_address()), 303)
