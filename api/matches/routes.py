"""The JSON routes of matches."""

from apiflask import FileSchema
from flask import Response

from api.blueprints import MAIN_TAG, MAYBE_TOKEN, TOKEN, json_blueprint
from api.context import database, page_of, reader, settings
from api.downloads import download
from api.identity import signed_in
from api.matches.present import present_match
from api.matches.schemas import Challenge, MatchFilter, MatchList, MatchOut
from api.schemas import paged
from ladder.bots import bots
from ladder.jobs import cancelling
from ladder.matches import matches
from ladder.matches.record_stream import record_in_pieces
from ladder.matches.visibility import newest_matches

routes = json_blueprint("matches", tag=MAIN_TAG)


@routes.post("/matches")
@routes.input(Challenge, arg_name="body")
@routes.output(MatchOut, 202)
@routes.doc(security=TOKEN, responses=[401, 404, 409, 429])
def challenge(body: Challenge) -> MatchOut:
    """Ask for an unrated match"""
    terms = (body.game, body.bots, None if body.seed is None else str(body.seed), body.deals)
    with database().write() as session:
        return present_match(
            matches.challenge(session, settings(), signed_in(), *terms, body.options)
        )


@routes.get("/matches")
@routes.input(MatchFilter, location="query", arg_name="query")
@routes.output(MatchList)
@routes.doc(security=MAYBE_TOKEN, responses=[404])
def list_matches(query: MatchFilter) -> MatchList:
    """Matches, the newest first"""
    if query.bot is not None:
        bots.get_bot(reader(), query.bot)
    rows, more = page_of(newest_matches(query.bot), query.page, query.per_page)
    return MatchList(items=list(map(present_match, rows)), **paged(query, more))


@routes.get("/matches/<int:match_id>")
@routes.output(MatchOut)
@routes.doc(security=MAYBE_TOKEN)
def get_match(match_id: int) -> MatchOut:
    """One match"""
    return present_match(matches.get_match(reader(), match_id), with_logs=True)


@routes.get("/matches/<int:match_id>/record")
@routes.output(FileSchema(), content_type="application/json")
@routes.doc(responses=[409])
def get_record(match_id: int) -> Response:
    """The file that `cardhall replay` reads"""
    matches.require_record(reader(), matches.get_match(reader(), match_id))
    return download(record_in_pieces(database(), match_id), f"match-{match_id}.json")


@routes.post("/matches/<int:match_id>/rerun")
@routes.output(MatchOut, 202)
@routes.doc(security=TOKEN, responses=[401, 409, 429])
def rerun_match(match_id: int) -> MatchOut:
    """Play a finished match again, unrated, on the same seed"""
    with database().write() as session:
        original = matches.get_match(session, match_id)
        return present_match(matches.rerun(session, signed_in(), original))


@routes.post("/matches/<int:match_id>/cancel")
@routes.output(MatchOut)
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def cancel_match(match_id: int) -> MatchOut:
    """Cancel a match that one has asked for; an admin may cancel anyone's"""
    with database().write() as session:
        return present_match(cancelling.cancel_match(session, match_id, signed_in()))
