"""Runs one job under a lease: an upload's check or a match."""

import logging
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeAlias, TypeVar

from sqlalchemy import select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from ladder.bots.bots import activate, get_bot
from ladder.bots.listings import queue_listing_job, store_listing, unlisted_bots
from ladder.bots.models import REJECTED, Bot
from ladder.contests.contests import limits_of
from ladder.jobs import jobs, processes
from ladder.matches.matches import Usage, store_result, terms_of
from ladder.matches.models import StoredMatch, StoredRecord
from ladder.settings import Settings
from ladder.storage.database import Database, cause, outage
from referee.bots.limits import Limits
from referee.bots.log import Log
from referee.bots.messages import MAX_LEVEL
from referee.errors import InputError
from referee.game import Game
from referee.games import get_game
from referee.records.record import Record, parse
from referee.records.substitute import first_difference
from referee.reports import with_traceback
from sandbox.errors import SandboxError
from worker.queue.heartbeat import process_name, repeating, try_to_write
from worker.queue.listings import list_upload
from worker.queue.programs import NO_UPLOAD_LIMITS, accepted_program
from worker.rehearsal import Verdict, rehearse
from worker.runtimes.registry import seat_bot, unpack
from worker.seats.fork_servers import ForkServers
from worker.seats.matches import play_sandboxed
from worker.seats.player import SandboxedPlayer

log = logging.getLogger(__name__)

Store: TypeAlias = Callable[[Session], None]
"""Stores a job's result. It is a separate step so that no transaction is open while bots play."""

T = TypeVar("T")

_RENEWALS_PER_LEASE = 4
_LISTINGS_PER_JOB = 10
_OUTAGE_PAUSE_SECONDS = 0.5


class OutdatedError(Exception):
    """The service now requires another worker version than this worker has."""


class JobRunner:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.database = Database(settings)
        self._fork_servers = ForkServers()
        self._worker_version = processes.own_worker_version()

    def drain(self, queues: Sequence[str] = jobs.BROKER_QUEUES) -> None:
        """Runs these queues' jobs until none waits."""

        def choose() -> int | None:
            with self.database.read() as session:
                return jobs.next_job(session, queues)

        while job_id := _retry_during_outage("a worker", choose):
            self.run(job_id)

    def run(self, job_id: int) -> None:
        lease = _retry_during_outage(f"job {job_id}", lambda: self._claim(job_id))
        if lease is None:
            return
        seconds = self._settings.lease_seconds
        renew = partial(jobs.renew, lease=lease, seconds=seconds)
        try:
            with repeating(self.database, seconds / _RENEWALS_PER_LEASE, renew):
                store = _retry_during_outage(lease, lambda: self._work(lease))
                held = _retry_during_outage(lease, lambda: self._complete(lease, store))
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
        self._fork_servers.close()
        self.database.close()

    def _claim(self, job_id: int) -> jobs.Lease | None:
        with self.database.write() as session:
            if processes.required_worker_version(session) not in ("", self._worker_version):
                raise OutdatedError
            return jobs.claim(session, job_id, self._settings.lease_seconds, process_name())

    def _work(self, lease: jobs.Lease) -> Store:
        if lease.match_id:
            return self._play(lease.match_id)
        return self._check(lease.bot_id) if lease.bot_id else self._list_uploads()

    def _complete(self, lease: jobs.Lease, store: Store) -> bool:
        with self.database.write() as session:
            if held := jobs.complete(session, lease):
                store(session)
            # Warm fork servers take memory, so keep them only when more work is coming.
            is_idle = not jobs.has_similar_waiting(session, lease)
        if is_idle:
            self._fork_servers.close_idle()
        return held

    def _give_back(self, lease: jobs.Lease, error: str | None) -> None:
        try_to_write(self.database, lambda session: jobs.give_back(session, lease, error))

    def _seated(self, game: Game, bot: Bot, content: bytes, limits: Limits) -> SandboxedPlayer:
        program = accepted_program(bot, content)
        bot_log = Log(MAX_LEVEL, limits.log_bytes)
        return seat_bot(game, program, bot_log, self._fork_servers, limits)

    def _check(self, bot_id: int) -> Store:
        with self.database.read() as session:
            bot = get_bot(session, bot_id)
            content, limits = bot.upload.content, limits_of(bot, self._settings)
            table = (bot.contest.options, bot.contest.seats) if bot.contest else (None, None)
        try:
            program = unpack(bot.filename, content, limits)
            verdict = rehearse(
                get_game(bot.game), bot.name, program, self._fork_servers, limits, *table
            )
        except InputError as refusal:
            verdict = Verdict(str(refusal))
        log.info("bot %d is %s", bot_id, "rejected" if verdict.error else "accepted")
        listing, language = list_upload(bot.filename, content, limits)

        def store(session: Session) -> None:
            _store_verdict(session, bot_id, verdict)
            store_listing(session, bot_id, listing, language)

        return store

    def _list_uploads(self) -> Store:
        """A few at a time, so that new uploads are checked in between."""
        with self.database.read() as session:
            ids = session.scalars(unlisted_bots().limit(_LISTINGS_PER_JOB)).all()
            bots = [get_bot(session, bot_id) for bot_id in ids]
            uploads = [(bot, bot.upload.content, limits_of(bot, self._settings)) for bot in bots]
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

    def _play(self, match_id: int) -> Store:
        with self.database.read() as session:
            stored = session.get_one(StoredMatch, match_id)
            if any(entry.bot.disabled for entry in stored.entries):
                return lambda session: jobs.fail_match(session, match_id, jobs.DISABLED)
            match = terms_of(stored)
            bots = [entry.bot for entry in stored.entries]
            uploads = [(bot, bot.upload.content, limits_of(bot, self._settings)) for bot in bots]
            original = session.execute(
                select(StoredMatch.digest, StoredRecord.content)
                .outerjoin(StoredRecord)
                .where(StoredMatch.id == stored.rerun_of)
            ).first()
        players = [self._seated(match.game, *upload) for upload in uploads]
        record = Record(match, [bot.name for bot in bots], play_sandboxed(match, players))
        usages = [Usage(p.decisions, p.cpu_seconds, p.log.messages) for p in players]
        difference = _difference(record, *original) if original else None
        log.info("match %d is played, by bots %s", match_id, [bot.id for bot in bots])
        return lambda session: store_result(session, match_id, record, usages, difference)


def _difference(rerun: Record, digest: str | None, original: bytes | None) -> str | None:
    if original is not None:
        return first_difference(parse(original)[0], rerun)
    return None if rerun.digest() == digest else "the moves differ, but the old record was pruned"


def _retry_during_outage(subject: object, step: Callable[[], T]) -> T:
    """Repeats `step` until the database is back. An outage does not count against the job."""
    told = False
    while True:
        try:
            return step()
        except DBAPIError as error:
            if not outage(error):
                raise
            if not told:
                log.warning("%s waits for the database: %s", subject, cause(error))
            told = True
        time.sleep(_OUTAGE_PAUSE_SECONDS)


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
