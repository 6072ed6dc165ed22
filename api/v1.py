"""The JSON routes."""

from typing import Any

from apiflask import APIBlueprint, FileSchema
from flask import Response, request, url_for

from api import present, schemas
from api.context import API, database, game_at, page_of, reader, settings
from api.identity import address, require_owner, signed_in, visitor
from ladder import accounts, admission, bots, matches
from ladder.conduct import head_to_head
from ladder.errors import NotFoundError
from ladder.standings import leaderboard
from ladder.visibility import newest_matches

routes = APIBlueprint("v1", __name__, tag="Cardhall")

TOKEN: Any = [{"BearerAuth": []}]
MAYBE_TOKEN: Any = [{}, *TOKEN]
_OPEN_POSTS = ("v1.sign_up", "v1.new_token")


@routes.before_app_request
def _check_identity() -> None:
    """Before the body is looked at, so that a stranger hears 401 and not what is wrong with it."""
    if request.endpoint and request.path.startswith(API) and request.endpoint not in _OPEN_POSTS:
        # A table's page may be a guest's, so those routes find out for themselves.
        by_page = request.blueprint == "tables" and "X-CSRFToken" in request.headers
        signed_in() if request.method == "POST" and not by_page else visitor()


def paged(paging: schemas.Paging, more: bool) -> dict[str, Any]:
    query: dict[str, Any] = paging.model_dump(exclude_none=True) | {"page": paging.page + 1}
    following = url_for(str(request.endpoint), **(request.view_args or {}), **query)
    return {"page": paging.page, "next": following if more else None}


@routes.post("/users")
@routes.input(schemas.NewUser, arg_name="body")
@routes.output(schemas.NewToken, 201)
@routes.doc(responses=[403, 409, 429])
def sign_up(body: schemas.NewUser) -> schemas.NewToken:
    """Make an account"""
    user = admission.sign_up(database(), address(), body.name, body.password, body.invite_code)
    return schemas.NewToken(token=accounts.issue_token(database(), user))


@routes.post("/tokens")
@routes.input(schemas.TokenRequest, arg_name="body")
@routes.output(schemas.NewToken, 201)
@routes.doc(responses=[401, 403, 429])
def new_token(body: schemas.TokenRequest) -> schemas.NewToken:
    """Get another token for an account"""
    user = admission.sign_in(database(), address(), body.name, body.password)
    return schemas.NewToken(token=accounts.issue_token(database(), user, body.label))


@routes.post("/bots")
@routes.input(schemas.NewBot, location="files", arg_name="form")
@routes.output(schemas.BotOut, 202)
@routes.doc(security=TOKEN, responses=[401, 409, 413, 429])
def upload_bot(form: schemas.NewBot) -> schemas.BotOut:
    """Upload a bot, or a new version of one"""
    file = (form.file.filename or "", form.file.read())
    with database().write() as session:
        bot = bots.accept_upload(session, settings(), signed_in(), form.game, form.name, *file)
        return present.bot(bot)


@routes.get("/bots/<int:bot_id>")
@routes.output(schemas.BotOut)
@routes.doc(security=MAYBE_TOKEN)
def get_bot(bot_id: int) -> schemas.BotOut:
    """One version of a bot"""
    return present.bot(bots.get_bot(reader(), bot_id))


@routes.get("/bots/<int:bot_id>/source")
@routes.output(FileSchema(), content_type="application/octet-stream")
@routes.doc(security=TOKEN, responses=[401, 403])
def get_source(bot_id: int) -> Response:
    """The upload, byte for byte, for its owner"""
    return present.source(bots.get_bot(reader(), bot_id))


@routes.get("/bots/<int:bot_id>/rehearsal")
@routes.output(FileSchema(), content_type="application/json")
def get_rehearsal(bot_id: int) -> Response:
    """The record of the rehearsal in which a rejected bot fouled"""
    if (record := bots.get_bot(reader(), bot_id).upload.rehearsal) is None:
        raise NotFoundError(f"bot {bot_id} committed no foul in a rehearsal")
    return present.download(record, f"rehearsal-{bot_id}.json")


@routes.post("/bots/<int:bot_id>/retire")
@routes.output(schemas.BotOut)
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def retire_bot(bot_id: int) -> schemas.BotOut:
    """Take one's bot off the ladder"""
    with database().write() as session:
        bot = require_owner(bots.get_bot(session, bot_id))
        bots.retire(session, bot)
        return present.bot(bot)


@routes.post("/bots/<int:bot_id>/resume")
@routes.output(schemas.BotOut)
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def resume_bot(bot_id: int) -> schemas.BotOut:
    """Let one's paused bot play again"""
    with database().write() as session:
        bot = require_owner(bots.get_bot(session, bot_id))
        bots.resume(session, bot)
        return present.bot(bot)


@routes.get("/bots/<int:bot_id>/opponents")
@routes.input(schemas.Paging, location="query", arg_name="paging")
@routes.output(schemas.HeadToHead)
def list_opponents(bot_id: int, paging: schemas.Paging) -> schemas.HeadToHead:
    """A bot's head-to-head results in rated play, the newest opponents first"""
    meetings = head_to_head(bots.get_bot(reader(), bot_id).id)
    rows, more = page_of(meetings, paging.page, paging.per_page)
    return schemas.HeadToHead(items=list(map(present.opponent, rows)), **paged(paging, more))


@routes.get("/games/<game>/leaderboard")
@routes.input(schemas.BoardPaging, location="query", arg_name="paging")
@routes.output(schemas.Leaderboard)
def get_leaderboard(game: str, paging: schemas.BoardPaging) -> schemas.Leaderboard:
    """A game's active bots, the best first"""
    return board_page(game_at(game).name, paging)


def board_page(ladder: str, paging: schemas.BoardPaging) -> schemas.Leaderboard:
    rows, more = page_of(leaderboard(ladder), paging.page, paging.per_page)
    return schemas.Leaderboard(entries=list(map(present.board_entry, rows)), **paged(paging, more))


@routes.post("/matches")
@routes.input(schemas.Challenge, arg_name="body")
@routes.output(schemas.MatchOut, 202)
@routes.doc(security=TOKEN, responses=[401, 404, 409, 429])
def challenge(body: schemas.Challenge) -> schemas.MatchOut:
    """Ask for an unrated match"""
    terms = (body.game, body.bots, None if body.seed is None else str(body.seed), body.deals)
    with database().write() as session:
        return present.match(
            matches.challenge(session, settings(), signed_in(), *terms, body.options)
        )


@routes.get("/matches")
@routes.input(schemas.MatchFilter, location="query", arg_name="query")
@routes.output(schemas.MatchList)
@routes.doc(security=MAYBE_TOKEN, responses=[404])
def list_matches(query: schemas.MatchFilter) -> schemas.MatchList:
    """Matches, the newest first"""
    if query.bot is not None:
        bots.get_bot(reader(), query.bot)
    rows, more = page_of(newest_matches(query.bot), query.page, query.per_page)
    return schemas.MatchList(items=list(map(present.match, rows)), **paged(query, more))


@routes.get("/matches/<int:match_id>")
@routes.output(schemas.MatchOut)
@routes.doc(security=MAYBE_TOKEN)
def get_match(match_id: int) -> schemas.MatchOut:
    """One match"""
    return present.match(matches.get_match(reader(), match_id), with_logs=True)


@routes.get("/matches/<int:match_id>/record")
@routes.output(FileSchema(), content_type="application/json")
@routes.doc(responses=[409])
def get_record(match_id: int) -> Response:
    """The file that `cardhall replay` reads"""
    record = matches.record_of(reader(), matches.get_match(reader(), match_id))
    return present.download(record, f"match-{match_id}.json")


@routes.post("/matches/<int:match_id>/rerun")
@routes.output(schemas.MatchOut, 202)
@routes.doc(security=TOKEN, responses=[401, 409, 429])
def rerun_match(match_id: int) -> schemas.MatchOut:
    """Play a finished match again, unrated, on the same seed"""
    with database().write() as session:
        original = matches.get_match(session, match_id)
        return present.match(matches.rerun(session, signed_in(), original))
