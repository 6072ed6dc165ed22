"""A match's page, and the games that its replay viewer asks for, one at a time."""

import gzip
from itertools import islice

from flask import Response, jsonify, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from api.blueprints import page_blueprint
from api.context import database, reader
from api.forms import number_in_address
from api.identity import owns, signed_in, visitor
from api.jobs.present import waiting_match
from api.matches.names import distinct_names
from api.matches.present import own_messages, present_match
from api.matches.routes import get_record
from ladder.errors import ConflictError, NotFoundError
from ladder.jobs.cancelling import cancel_match, may_cancel
from ladder.matches import matches
from ladder.matches.models import FINISHED, PUBLIC, QUEUED, RUNNING, Entry, StoredMatch
from ladder.matches.record_stream import record_in_pieces
from referee.errors import GameError, IllegalMoveError, RecordError, UnavailableGameError
from referee.games import get_game
from referee.records.excerpt import excerpt
from referee.records.frames import Data, game_frames, outline
from referee.records.record import Record
from referee.records.replay import narrate, positions
from referee.reports import replay_command, with_traceback
from worker.runtimes.registry import RUNTIMES

routes = page_blueprint("matches")


@routes.get("/matches/<int:match_id>")
def match(match_id: int) -> Response:
    stored = matches.get_match(reader(), match_id)
    replay = plain = why_not = None
    try:
        get_game(stored.game)
        if matches.has_record(reader(), stored):
            record, game = _chosen_game(stored)
            replay = {"match": outline(record), "game": game}
            plain = _without_script(record, game) if game["frames"] else None
    except (UnavailableGameError, RecordError, IllegalMoveError, GameError) as error:
        replay, why_not = None, str(error)
    is_unfinished = stored.status in (QUEUED, RUNNING)
    page = render_template(
        "matches/match.html",
        match=present_match(stored),
        replay=replay,
        plain=plain,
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
    response = jsonify(_chosen_game(stored)[1])
    response.headers["Cache-Control"] = "private, no-store"
    if request.accept_encodings["gzip"]:
        response.data, response.content_encoding = gzip.compress(response.data, 1), "gzip"
    return response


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
    deal, rotation = number_in_address("deal", 0), number_in_address("rotation", 0)
    rotations = matches.terms_of(stored).rotations()
    if deal >= stored.deals or rotation not in rotations:
        raise NotFoundError(
            f"match {stored.id} has deals 0 to {stored.deals - 1} "
            f"and rotations 0 to {rotations[-1]}"
        )
    record = excerpt(record_in_pieces(database(), stored.id), deal, rotation)
    record.bots = distinct_names([entry.bot for entry in stored.entries])
    game = game_frames(record, deal, rotation, next(iter(record.results.games), None))
    game |= {"messages": [], "commands": []}
    for bot in record.match.seating(rotation):
        if owns(stored.entries[bot].bot):
            _add_for_owner(game, stored.entries[bot])
    return record, game


def _add_for_owner(game: Data, entry: Entry) -> None:
    bot, place = entry.position, (game["deal"], game["rotation"])
    game["messages"] += [
        {"bot": bot, "move": message.move, "text": message.text}
        for message in own_messages(entry)
        if (message.deal, message.rotation) == place
    ]
    shown = (foul for foul in game["fouls"] if foul["bot"] == bot)
    kept = (foul for foul in entry.fouls if (foul["deal"], foul["rotation"]) == place)
    for foul, whole in zip(shown, kept, strict=True):
        foul["message"] = with_traceback(whole["message"], whole["traceback"])
    record = url_for("matches.get_record", match_id=entry.match_id, _external=True)
    command = replay_command(record, entry.bot.filename, bot, game["deal"])
    # A debugger needs the bot in the command's own process, where not every language can run.
    runtime = RUNTIMES.get(entry.bot.language or "")
    trusted = " --trusted" if runtime and runtime.runs_in_process else ""
    game["commands"].append({"bot": bot, "command": command + trusted})


def _without_script(record: Record, game: Data) -> Data:
    """For a browser without JavaScript: the chosen position and every move, as text."""
    terms, (played,) = record.match, record.results.games
    seated = [record.bots[bot] for bot in terms.seating(played.rotation)]
    last = len(played.moves)
    step = last if request.args.get("move") == "end" else min(number_in_address("move", 0), last)
    state, _ = next(islice(positions(terms, played), step, None))
    notes: dict[int, list[str]] = {}
    for message in game["messages"]:
        line = f"[{record.bots[message['bot']]}] {message['text']}"
        notes.setdefault(message["move"], []).append(line)
    return {
        "seated": seated,
        "step": step,
        "moves": [f"{seated[seat]} {words}" for seat, words in narrate(terms, played)],
        "notes": notes,
        "zones": [(z.name, list(map(terms.game.card_name, z.cards))) for z in state.zones()],
    }
