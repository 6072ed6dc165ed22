"""The jobs that open uploads: the check of a new one, and the listing of older ones."""

import logging

from sqlalchemy.orm import Session

from ladder.bots.bots import activate, get_bot
from ladder.bots.listings import queue_listing_job, store_listing, unlisted_bots
from ladder.bots.models import REJECTED
from ladder.contests.contests import limits_of
from ladder.storage.database import Database
from referee.errors import InputError
from referee.games import get_game
from referee.reports import with_traceback
from worker.queue.listings import list_upload
from worker.queue.programs import NO_UPLOAD_LIMITS
from worker.queue.turns import Store
from worker.rehearsal import Verdict, rehearse
from worker.runtimes.registry import unpack
from worker.seats.fork_servers import ForkServers

log = logging.getLogger(__name__)

_LISTINGS_PER_JOB = 10


def check(database: Database, fork_servers: ForkServers, bot_id: int) -> Store:
    with database.read() as session:
        bot = get_bot(session, bot_id)
        content, limits = bot.upload.content, limits_of(bot, database.settings)
        table = (bot.contest.options, bot.contest.seats) if bot.contest else (None, None)
    try:
        program = unpack(bot.filename, content, limits)
        verdict = rehearse(get_game(bot.game), bot.name, program, fork_servers, limits, *table)
    except InputError as refusal:
        verdict = Verdict(str(refusal))
    log.info("bot %d is %s", bot_id, "rejected" if verdict.error else "accepted")
    listing, language = list_upload(bot.filename, content, limits)

    def store(session: Session) -> None:
        _store_verdict(session, bot_id, verdict)
        store_listing(session, bot_id, listing, language)

    return store


def list_uploads(database: Database) -> Store:
    """A few at a time, so that new uploads are checked in between."""
    with database.read() as session:
        ids = session.scalars(unlisted_bots().limit(_LISTINGS_PER_JOB)).all()
        bots = [get_bot(session, bot_id) for bot_id in ids]
        uploads = [(bot, bot.upload.content, limits_of(bot, database.settings)) for bot in bots]
    listed = {}
    for bot, content, limits in uploads:
        # A rejected upload may be a zip bomb, so it is held to the limits.
        applied = limits if bot.status == REJECTED else NO_UPLOAD_LIMITS
        listed[bot.id] = list_upload(bot.filename, content, applied)

    def store(session: Session) -> None:
        for bot_id, (listing, language) in listed.items():
            store_listing(session, bot_id, listing, language)
        queue_listing_job(session)

    return store


def _store_verdict(session: Session, bot_id: int, verdict: Verdict) -> None:
    bot = get_bot(session, bot_id)
    if verdict.error is None:
        activate(session, bot)
        bot.warning = verdict.warning
        return
    bot.status = REJECTED
    bot.error = with_traceback(verdict.error, verdict.foul.traceback if verdict.foul else "")
    if verdict.foul and verdict.record:
        bot.rehearsal_deal, bot.upload.rehearsal = verdict.foul.deal, verdict.record.dump()
