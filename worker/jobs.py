"""Does one job, a check, a match or bots' moves at a table, under a lease."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeAlias

from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from ladder import jobs
from ladder.bots import activate, get_bot
from ladder.contests import limits_of
from ladder.database import Database
from ladder.limits import Limits
from ladder.matches import Usage, store_result, terms_of
from ladder.models import REJECTED, Bot, StoredMatch, StoredRecord
from ladder.settings import Settings
from ladder.unpack import unpack
from referee.bots.log import Log
from referee.bots.messages import MAX_LEVEL
from referee.errors import InputError
from referee.game import Game
from referee.games import get_game
from referee.record import Record, parse
from referee.reports import with_traceback
from referee.understudy import first_difference
from sandbox.errors import SandboxError
from worker.matches import play_sandboxed
from worker.rehearsal import Verdict, rehearse
from worker.seat import SandboxedPlayer
from worker.tables import move_bots
from worker.templates import Templates

log = logging.getLogger(__name__)

Store: TypeAlias = Callable[[Session], None]
"""Writes what a job found. No transaction is open while bots play."""

_RENEWALS_PER_LEASE = 4
# A bot that was once accepted plays on, even if the limits on uploads have since been lowered.
_NO_UPLOAD_LIMITS = Limits(upload_bytes=2**40, unpacked_bytes=2**40, unpacked_files=2**40)


class JobRunner:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._database = Database(settings)
        self._templates = Templates()

    def run(self, job_id: int) -> None:
        with self._database.write() as session:
            lease = jobs.claim(session, job_id, self._settings.lease_seconds)
        if lease is None:
            return
        try:
            with self._renewing(lease):
                store = self._do(lease)
                with self._database.write() as session:
                    if held := jobs.complete(session, lease):
                        store(session)
        except Exception as error:
            ours = isinstance(error, SandboxError)
            log.error("%s failed, and will be tried again: %s", lease, error, exc_info=not ours)
            # The reason is public, and an unexpected error's text might quote anything.
            self._give_back(lease, str(error) if ours else f"an internal {type(error).__name__}")
        except BaseException:
            self._give_back(lease, None)
            raise
        else:
            if not held:
                log.warning("%s: the lease had lapsed, so the result is dropped", lease)

    def close(self) -> None:
        self._templates.close()
        self._database.close()

    def _give_back(self, lease: jobs.Lease, error: str | None) -> None:
        # If the database is away, the lease lapses by itself.
        with suppress(DBAPIError), self._database.write() as session:
            jobs.give_back(session, lease, error)

    @contextmanager
    def _renewing(self, lease: jobs.Lease) -> Iterator[None]:
        seconds, done = self._settings.lease_seconds, threading.Event()

        def renew() -> None:
            while not done.wait(seconds / _RENEWALS_PER_LEASE):
                with suppress(DBAPIError), self._database.write() as session:
                    jobs.renew(session, lease, seconds)

        threading.Thread(target=renew, daemon=True).start()
        try:
            yield
        finally:
            done.set()

    def _do(self, lease: jobs.Lease) -> Store:
        if lease.table_id:
            return move_bots(self._database, self._settings, lease.table_id, self._seated)
        return self._play(lease.match_id) if lease.match_id else self._check(lease.bot_id)

    def _seated(self, game: Game, bot: Bot, content: bytes, limits: Limits) -> SandboxedPlayer:
        program = unpack(bot.filename, content, _NO_UPLOAD_LIMITS)
        bot_log = Log(MAX_LEVEL, limits.log_bytes)
        return SandboxedPlayer(game, program, bot_log, self._templates, limits)

    def _check(self, bot_id: int | None) -> Store:
        assert bot_id is not None
        with self._database.read() as session:
            bot = get_bot(session, bot_id)
            content, limits = bot.upload.content, limits_of(bot, self._settings)
            table = (bot.contest.options, bot.contest.seats) if bot.contest else (None, None)
        try:
            program = unpack(bot.filename, content, limits)
            verdict = rehearse(
                get_game(bot.game), bot.name, program, self._templates, limits, *table
            )
        except InputError as refusal:
            verdict = Verdict(str(refusal))
        log.info("bot %d is %s", bot_id, "rejected" if verdict.error else "accepted")
        return lambda session: _store_verdict(session, bot_id, verdict)

    def _play(self, match_id: int) -> Store:
        with self._database.read() as session:
            stored = session.get_one(StoredMatch, match_id)
            match = terms_of(stored)
            bots = [entry.bot for entry in stored.entries]
            uploads = [(bot, bot.upload.content, limits_of(bot, self._settings)) for bot in bots]
            original = stored.rerun_of and session.get_one(StoredRecord, stored.rerun_of).content
        players = [self._seated(match.game, *upload) for upload in uploads]
        record = Record(match, [bot.name for bot in bots], play_sandboxed(match, players))
        usages = [Usage(p.decisions, p.cpu_seconds, p.log.messages) for p in players]
        difference = first_difference(parse(original)[0], record) if original else None
        return lambda session: store_result(session, match_id, record, usages, difference)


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
