"""A match's page, and the games that its replay viewer asks for, one at a time."""

from functools import partial

from flask import Response, make_response, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from api.blueprints import page_blueprint
from api.context import database, reader
from api.identity import owns, signed_in, visitor
from api.jobs.present import waiting_match
from api.matches.messages import messages_in
from api.matches.names import distinct_names
from api.matches.present import present_match
from api.matches.replays import add_private_parts, chosen_place, game_response, replay_values
from api.matches.routes import get_record
from ladder.errors import ConflictError
from ladder.jobs.cancelling import cancel_match, may_cancel
from ladder.matches import matches
from ladder.matches.models import FINISHED, PUBLIC, QUEUED, RUNNING, Entry, StoredMatch
from ladder.matches.record_stream import record_in_pieces
from referee.errors import GameError, IllegalMoveError, RecordError, UnavailableGameError
from referee.games import get_game
from referee.records.excerpt import excerpt
from referee.records.frames import Data, game_frames
from referee.records.record import Record
from referee.reports import replay_command
from worker.runtimes.registry import RUNTIMES

routes = page_blueprint("matches")


@routes.get("/matches/<int:match_id>")
def match(match_id: int) -> Response:
    stored = matches.get_match(reader(), match_id)
    replay: Data = {}
    why_not = None
    try:
        get_game(stored.game)
        if matches.has_record(reader(), stored):
            own = [entry.position for entry in stored.entries if owns(entry.bot)]
            read = partial(record_in_pieces, database(), stored.id)
            replay = replay_values(*_chosen_game(stored), read, own)
    except (UnavailableGameError, RecordError, IllegalMoveError, GameError) as error:
        why_not = str(error)
    is_unfinished = stored.status in (QUEUED, RUNNING)
    page = render_template(
        "matches/match.html",
        match=present_match(stored),
        **replay,
        waiting=waiting_match(visitor(), match_id) if is_unfinished else None,
        may_cancel=is_unfinished and may_cancel(visitor(), stored),
        duel_id=stored.duel_id,
        why_not=why_not,
    )
    response = make_response(page)
    response.headers["Cache-Control"] = "private, no-cache"
    return response


@routes.get("/matches/<int:match_id>/game")
def game(match_id: int) -> Response:
    """Only the replay viewer calls this, so the format may change."""
    stored = matches.get_match(reader(), match_id)
    if stored.status != FINISHED:
        raise ConflictError(f"match {stored.id} is {stored.status}, so it has no replay")
    matches.require_record(reader(), stored)
    return game_response(_chosen_game(stored)[1])


@routes.get("/matches/<int:match_id>/record")
def download_record(match_id: int) -> ResponseReturnValue:
    """The JSON route takes no cookie, so in a browser it would refuse a private record."""
    return get_record(match_id)


@routes.post("/matches/<int:match_id>/rerun")
def rerun(match_id: int) -> ResponseReturnValue:
    with database().write() as session:
        again = matches.rerun(session, signed_in(), matches.get_match(session, match_id))
    return redirect(url_for(".match", match_id=again.id), 303)


@routes.post("/matches/<int:match_id>/cancel")
def cancel(match_id: int) -> ResponseReturnValue:
    with database().write() as session:
        stored = cancel_match(session, match_id, user := signed_in())
    if stored.visibility != PUBLIC and stored.requester_id != user.id:
        return redirect(url_for("pages.admin.overview"), 303)  # An admin cannot open its page.
    return redirect(url_for(".match", match_id=match_id), 303)


def _chosen_game(stored: StoredMatch) -> tuple[Record, Data]:
    deal, rotation = chosen_place(matches.terms_of(stored), f"match {stored.id}")
    record = excerpt(record_in_pieces(database(), stored.id), deal, rotation)
    record.bots = distinct_names([entry.bot for entry in stored.entries])
    game = game_frames(record, deal, rotation, next(iter(record.results.games), None))
    game |= {"messages": [], "commands": [], "notices": []}
    for bot in record.match.seating(rotation):
        if owns((entry := stored.entries[bot]).bot):
            messages, notice = messages_in(record.match, entry, record.bots[bot], deal, rotation)
            add_private_parts(game, bot, messages, entry.fouls)
            game["notices"] += [notice] if notice and game["frames"] else []
            _add_command(game, entry)
    return record, game


def _add_command(game: Data, entry: Entry) -> None:
    bot = entry.position
    record = url_for("matches.get_record", match_id=entry.match_id, _external=True)
    command = replay_command(record, entry.bot.filename, bot, game["deal"])
    # A debugger needs the bot in the command's own process, where not every language can run.
    runtime = RUNTIMES.get(entry.bot.language or "")
    trusted = " --trusted" if runtime and runtime.runs_in_process else ""
    game["commands"].append({"bot": bot, "command": command + trusted})
