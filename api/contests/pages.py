"""The list of contests, and a contest's page with what an entrant does on it."""

from datetime import UTC, datetime

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from api.blueprints import page_blueprint
from api.bots.present import present_bot
from api.contests import present as show
from api.contests.forms import about, change, template_helpers, typed
from api.context import database, page_of, reader
from api.forms import number_in_address, source_in_form
from api.identity import signed_in, visitor, visitor_id
from api.matches.present import present_match
from api.ratings.present import present_board_entry
from ladder.accounts.accounts import ORGANISER
from ladder.contests import contests, downloads, entries, finals, teams
from ladder.contests.access import entrant_of
from ladder.contests.models import CANCELLED, Contest
from ladder.contests.scoreboard import Placed
from ladder.errors import NotFoundError
from ladder.matches.models import FINISHED, Entry, StoredMatch
from ladder.ratings.standings import leaderboard
from ladder.storage.database import now
from referee.errors import InputError

routes = page_blueprint("contests")
routes.app_context_processor(template_helpers)

_ROWS = 50
_BOARD_ROWS = 500
_OWN_ROWS = 10


@routes.app_template_global()
def final_result(contest_id: int, bot_id: int) -> Placed | None:
    """For an entry's own page."""
    stored = reader().get_one(Contest, contest_id)
    if stored.status != FINISHED or bot_id not in stored.finalist_ids:
        return None
    name = next(bot.name for bot in entries.final_entries(reader(), stored) if bot.id == bot_id)
    return next(row for row in downloads.results(stored) if row.entrant == name)


@routes.get("/contests")
def listed() -> str:
    page, user = number_in_address("page", 1, least=1), visitor()
    rows, more = page_of(contests.newest_contests(visitor_id()), page, _ROWS)
    return render_template(
        "contests/contests.html",
        contests=[show.summary(reader(), row) for row in rows],
        may_create=user is not None and ORGANISER in user.roles,
        page=page,
        more=more,
    )


@routes.get("/contests/<int:contest_id>")
def contest(contest_id: int, error: InputError | None = None) -> str:
    stored, page = contests.get_contest(reader(), contest_id), number_in_address("page", 1, least=1)
    practice, more = page_of(leaderboard(stored.ladder), page, _BOARD_ROWS)
    entrant = entrant_of(reader(), stored, visitor_id())
    owner = entrant.owner if entrant else None
    standing = entries.standing_entries(reader(), stored).get(owner.id) if owner else None
    own = page_of(entries.uploads_of(stored, owner.id), 1, _OWN_ROWS)[0] if owner else []
    seconds_left = contests.deadline_of(stored, entrant)[0] - now(reader())
    return render_template(
        "contests/contest.html",
        **about(stored),
        contest=show.contest(reader(), stored),
        results=downloads.results(stored) if stored.status == FINISHED else None,
        entry_ids={bot.name: bot.id for bot in entries.final_entries(reader(), stored)},
        practice=list(map(present_board_entry, practice)),
        owner=owner,
        standing=standing,
        uploaded_at=standing and datetime.fromtimestamp(standing.created_at, UTC),
        own=list(map(present_bot, own)),
        seconds_left=0 if stored.status == CANCELLED else max(seconds_left, 0),
        page=page,
        more=more,
        error=error,
    )


@routes.get("/contests/<int:contest_id>/matches")
def matches(contest_id: int) -> str:
    stored, page = contests.get_contest(reader(), contest_id), number_in_address("page", 1, least=1)
    played = finals.final_matches(stored)
    if bot_id := number_in_address("bot", 0):
        played = played.where(StoredMatch.entries.any(Entry.bot_id == bot_id))
    rows, more = page_of(played, page, _ROWS)
    shown = list(map(present_match, rows))
    return render_template(
        "contests/matches.html", **about(stored), matches=shown, page=page, more=more
    )


@routes.get("/contests/<int:contest_id>/downloads/<kind>")
def download(contest_id: int, kind: str) -> ResponseReturnValue:
    """The JSON routes take no cookie, so in a browser they would refuse a private contest."""
    stored = contests.get_contest(reader(), contest_id)
    if kind == "results":
        return {"items": [row.model_dump() for row in downloads.results(stored)]}
    if kind not in (files := {"bundle": show.bundle, "results.csv": show.results_file}):
        raise NotFoundError(f"a contest has no download {kind[:40]!r}")
    return files[kind](stored)


@routes.get("/contests/<int:contest_id>/sources")
def sources(contest_id: int) -> ResponseReturnValue:
    return show.sources(contests.get_contest(reader(), contest_id))


@routes.route("/contests/<int:contest_id>/invitation/<code>", methods=["GET", "POST"])
def invitation(contest_id: int, code: str) -> ResponseReturnValue:
    """The way into a private contest, whose own page an outsider cannot open."""
    if request.method == "POST":
        with database().write() as session:
            contests.join(session, contest_id, signed_in(), code)
        return redirect(url_for(".contest", contest_id=contest_id), 303)
    stored = contests.get_contest(reader(), contest_id, code=code)
    return render_template(
        "contests/invitation.html", stored=stored, notice=contests.notice(stored)
    )


@routes.post("/contests/<int:contest_id>/join")
def join(contest_id: int) -> ResponseReturnValue:
    return change(contest, contests.join, contest_id, typed("code"))


@routes.post("/contests/<int:contest_id>/entries")
def enter(contest_id: int) -> ResponseReturnValue:
    return change(contest, contests.enter, contest_id, *source_in_form())


@routes.post("/contests/<int:contest_id>/team")
def form_team(contest_id: int) -> ResponseReturnValue:
    return change(contest, teams.form_team, contest_id, typed("name"))


@routes.post("/contests/<int:contest_id>/team/join")
def join_team(contest_id: int) -> ResponseReturnValue:
    return change(contest, teams.join_team, contest_id, typed("code"))


@routes.post("/contests/<int:contest_id>/team/leave")
def leave_team(contest_id: int) -> ResponseReturnValue:
    return change(contest, teams.leave_team, contest_id)
