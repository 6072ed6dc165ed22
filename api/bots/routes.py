"""The JSON routes of bots."""

from apiflask import FileSchema
from flask import Response

from api.blueprints import MAIN_TAG, MAYBE_TOKEN, TOKEN, json_blueprint
from api.bots.present import present_bot, source_download
from api.bots.schemas import BotOut, NewBot
from api.context import database, reader, settings
from api.downloads import download
from api.forms import file_in_form
from api.identity import require_owner, signed_in
from ladder.bots import bots
from ladder.errors import NotFoundError

routes = json_blueprint("bots", tag=MAIN_TAG)


@routes.post("/bots")
@routes.input(NewBot, location="files", arg_name="form")
@routes.output(BotOut, 202)
@routes.doc(security=TOKEN, responses=[401, 409, 413, 429])
def upload_bot(form: NewBot) -> BotOut:
    """Upload a bot, or a new version of one"""
    file = file_in_form()
    with database().write() as session:
        bot = bots.accept_upload(session, settings(), signed_in(), form.game, form.name, *file)
        return present_bot(bot)


@routes.get("/bots/<int:bot_id>")
@routes.output(BotOut)
@routes.doc(security=MAYBE_TOKEN)
def get_bot(bot_id: int) -> BotOut:
    """One version of a bot"""
    return present_bot(bots.get_bot(reader(), bot_id))


@routes.get("/bots/<int:bot_id>/source")
@routes.output(FileSchema(), content_type="application/octet-stream")
@routes.doc(security=TOKEN, responses=[401, 403])
def get_source(bot_id: int) -> Response:
    """The upload, byte for byte, for its owner"""
    return source_download(bots.get_bot(reader(), bot_id))


@routes.get("/bots/<int:bot_id>/rehearsal")
@routes.output(FileSchema(), content_type="application/json")
def get_rehearsal(bot_id: int) -> Response:
    """The record of the rehearsal in which a rejected bot fouled"""
    if (record := bots.get_bot(reader(), bot_id).upload.rehearsal) is None:
        raise NotFoundError(f"bot {bot_id} committed no foul in a rehearsal")
    return download(record, f"rehearsal-{bot_id}.json")


@routes.post("/bots/<int:bot_id>/retire")
@routes.output(BotOut)
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def retire_bot(bot_id: int) -> BotOut:
    """Take one's bot off the ladder"""
    with database().write() as session:
        bot = require_owner(bots.get_bot(session, bot_id))
        bots.retire(session, bot)
        return present_bot(bot)


@routes.post("/bots/<int:bot_id>/resume")
@routes.output(BotOut)
@routes.doc(security=TOKEN, responses=[401, 403, 409])
def resume_bot(bot_id: int) -> BotOut:
    """Let one's paused bot play again"""
    with database().write() as session:
        bot = require_owner(bots.get_bot(session, bot_id))
        bots.resume(session, bot)
        return present_bot(bot)
