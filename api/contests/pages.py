"""The list of contests with the organiser's form, and a contest's page."""

from collections.abc import Callable

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from api.blueprints import page_blueprint
from api.bots.present import present_bot
from api.contests import present as show
from api.context import database, page_of, reader, settings
from api.errors import status_of
from api.forms import file_in_form, number_in_address, number_in_form
from api.identity import signed_in, visitor, visitor_id
from api.ratings.present import present_board_entry
from ladder.accounts.accounts import ORGANISER
from ladder.bots import bots
from ladder.contests import contests, downloads, finals
from ladder.matches.models import FINISHED
from ladder.ratings.standings import leaderboard
from referee.errors import InputError
from referee.games import get_game
from referee.pairs import numbers_in, pairs_in

routes = page_blueprint("contests")

_ROWS = 50
_BOARD_ROWS = 500
_OWN_ROWS = 10


@routes.get("/contests")
def listed(error: InputError | None = None) -> str:
    page, user = number_in_address("page", 1, least=1), visitor()
    rows, more = page_of(contests.newest_contests(), page, _ROWS)
    return render_template(
        "contests/contests.html",
        contests=[show.summary(reader(), row) for row in rows],
        may_create=user is not None and ORGANISER in user.roles,
        default_deals=contests.DEFAULT_DEALS,
        page=page,
        more=more,
        error=error,
    )


@routes.post("/contests")
def create() -> ResponseReturnValue:
    organiser, form = signed_in(), request.form
    try:
        game = get_game(form.get("game", ""))
        with database().write() as session:
            created = contests.create_contest(
                session,
                settings(),
                organiser,
                name=form.get("name", ""),
                game=game.name,
                deadline=form.get("deadline", ""),
                invite_only="invite_only" in form,
                deals=number_in_form("deals"),
                seats=number_in_form("seats") if form.get("seats") else None,
                options=game.read_options(pairs_in(form.get("options", "").split())),
                limits=numbers_in(form.get("limits", "").split()),
            )
    except InputError as error:
        return listed(error), status_of(error)
    return redirect(url_for(".contest", contest_id=created.id), 303)


@routes.get("/contests/<int:contest_id>")
def contest(contest_id: int, error: InputError | None = None) -> str:
    stored, page = contests.get_contest(reader(), contest_id), number_in_address("page", 1, least=1)
    practice, more = page_of(leaderboard(stored.ladder), page, _BOARD_ROWS)
    user = visitor()
    own = page_of(bots.versions(user.id, stored.ladder, user.name), 1, _OWN_ROWS)[0] if user else []
    return render_template(
        "contests/contest.html",
        contest=show.contest(reader(), stored),
        is_organiser=visitor_id() == stored.organiser_id,
        results=downloads.results(stored) if stored.status == FINISHED else None,
        entry_ids={bot.name: bot.id for bot in contests.entries(reader(), stored)},
        practice=list(map(present_board_entry, practice)),
        own=list(map(present_bot, own)),
        page=page,
        more=more,
        error=error,
    )


@routes.get("/contests/<int:contest_id>/sources")
def sources(contest_id: int) -> ResponseReturnValue:
    return show.sources(contests.get_contest(reader(), contest_id))


@routes.post("/contests/<int:contest_id>/join")
def join(contest_id: int) -> ResponseReturnValue:
    return _change(contests.join, contest_id, request.form.get("code", ""))


@routes.post("/contests/<int:contest_id>/entries")
def enter(contest_id: int) -> ResponseReturnValue:
    return _change(contests.enter, contest_id, *file_in_form())


@routes.post("/contests/<int:contest_id>/extend")
def extend(contest_id: int) -> ResponseReturnValue:
    return _change(contests.extend, contest_id, request.form.get("deadline", ""))


@routes.post("/contests/<int:contest_id>/resume")
def resume(contest_id: int) -> ResponseReturnValue:
    return _change(finals.resume, contest_id)


def _change(act: Callable[..., object], contest_id: int, *details: object) -> ResponseReturnValue:
    user = signed_in()
    try:
        with database().write() as session:
            act(session, contest_id, user, *details)
    except InputError as error:
        return contest(contest_id, error), status_of(error)
    return redirect(url_for(".contest", contest_id=contest_id), 303)
