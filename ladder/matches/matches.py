"""Queues matches, and stores their results."""

import json
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from ladder.accounts.models import User
from ladder.accounts.throttle import spend
from ladder.bots.bots import get_bot, touch_ladder
from ladder.bots.models import ACTIVE, RETIRED, Bot
from ladder.errors import ConflictError, NotFoundError
from ladder.jobs.jobs import MATCHES, URGENT
from ladder.jobs.models import Job
from ladder.jobs.pieces import Usage as Usage
from ladder.jobs.shares import CONTEST, LADDER, USER, share_of
from ladder.matches.models import FAILED, FINISHED, QUEUED, Entry, StoredMatch, StoredRecord
from ladder.matches.visibility import get_match as get_match
from ladder.ratings.play_stats import add_play_stats
from ladder.ratings.totals import add_to_totals
from ladder.settings import Settings
from ladder.storage.base import Precompressed
from referee.errors import InputError
from referee.games import get_game
from referee.match import Match, new_seed
from referee.records.outcome import Outcome
from referee.records.record import Record
from referee.scoring import points

_REFEREE_SECONDS_PER_GAME = 0.002
"""A rough figure, for the estimate of a match that has not begun."""


def terms_of(stored: StoredMatch) -> Match:
    game, bot_count = get_game(stored.game), len(stored.entries)
    return Match(game, bot_count, stored.seed, stored.deals, stored.options, stored.block_size)


def has_record(session: Session, stored: StoredMatch) -> bool:
    """A finished match has a record until it is pruned."""
    kept = select(StoredRecord.match_id).where(StoredRecord.match_id == stored.id)
    return stored.status == FINISHED and session.scalar(kept) is not None


def require_record(session: Session, stored: StoredMatch) -> None:
    _require_finished(stored, "has no record")
    if not has_record(session, stored):
        raise NotFoundError(f"match {stored.id} is old, and this server has dropped its record")


def queue_match(
    session: Session,
    match: Match,
    bot_ids: Sequence[int],
    rated: bool,
    queue: str = MATCHES,
    **columns: object,
) -> StoredMatch:
    """It is charged to its `requester_id` if it has one, and else to its contest or its ladder."""
    stored = StoredMatch(
        **columns,
        game=match.game.name,
        options=dict(match.options),
        seed=match.seed,
        deals=match.deals,
        block_size=match.block_size,
        rated=rated,
        entries=[Entry(position=place, bot_id=bot) for place, bot in enumerate(bot_ids)],
    )
    session.add(stored)
    session.flush()
    _add_job(session, stored, queue)
    return stored


def queue_again(session: Session, which: ColumnElement[bool]) -> list[StoredMatch]:
    """Queues the matches that meet a condition and that the server gave up on."""
    failed = select(StoredMatch).where(StoredMatch.status == FAILED, ~StoredMatch.cancelled, which)
    found = list(session.scalars(failed.order_by(StoredMatch.id).with_for_update()))
    for stored in found:
        stored.status, stored.error, stored.finished_at = QUEUED, None, None
        _add_job(session, stored, MATCHES)
    return found


def _add_job(session: Session, stored: StoredMatch, queue: str) -> None:
    bots = [session.get_one(Bot, entry.bot_id) for entry in stored.entries]
    per_deal = sum((bot.cpu_per_deal or 0) + _REFEREE_SECONDS_PER_GAME for bot in bots)
    job = Job(match_id=stored.id, queue=queue, seconds_left=stored.deals * per_deal)
    contest_id = stored.contest_id or next(filter(None, (bot.contest_id for bot in bots)), None)
    if stored.requester_id:
        job.share = share_of(USER, stored.requester_id)
    elif queue == URGENT:  # Else one owner's slow uploads would keep every newcomer waiting.
        job.share = share_of(USER, bots[0].owner_id)
    else:
        job.share = share_of(CONTEST, contest_id) if contest_id else share_of(LADDER, stored.game)
    session.add(job)


def challenge(
    session: Session,
    settings: Settings,
    requester: User,
    game: str,
    bot_ids: Sequence[int],
    seed: str | None,
    deals: int,
    options: Mapping[str, int],
) -> StoredMatch:
    """Queue an unrated match."""
    if not 1 <= deals <= settings.challenge_deals:
        raise InputError(f"a challenge has 1 to {settings.challenge_deals:,} deals, not {deals:,}")
    match = Match(
        get_game(game), len(bot_ids), new_seed() if seed is None else seed, deals, options
    )
    require_playable(game, (get_bot(session, bot_id) for bot_id in bot_ids))
    spend(session, "challenges", requester.id)
    return queue_match(session, match, bot_ids, rated=False, requester_id=requester.id)


def require_playable(game: str, bots: Iterable[Bot]) -> None:
    for bot in bots:
        if bot.game != game:
            raise InputError(f"bot {bot.id} plays {bot.game}, not {game}")
        if bot.contest_id:
            raise InputError(f"bot {bot.id} plays only in contest {bot.contest_id}")
        if bot.status not in (ACTIVE, RETIRED):
            raise ConflictError(f"bot {bot.id} is {bot.status}, and so cannot play")
        require_enabled(bot)


def require_enabled(bot: Bot) -> None:
    if bot.disabled:
        raise ConflictError(f"bot {bot.id} was disabled or deleted, and so cannot play")


def rerun(session: Session, requester: User, original: StoredMatch) -> StoredMatch:
    # An early rerun would show the deals of a match that is still to be played.
    _require_finished(original, "cannot be played again")
    for entry in original.entries:
        require_enabled(entry.bot)
    spend(session, "challenges", requester.id)
    bot_ids = [entry.bot_id for entry in original.entries]
    columns = {"rerun_of": original.id, "visibility": original.visibility}
    return queue_match(
        session, terms_of(original), bot_ids, False, MATCHES, requester_id=requester.id, **columns
    )


class Result:
    """A played match, made ready for storing before the write lock is taken."""

    def __init__(self, record: Record, usages: Sequence[Usage], difference: str | None) -> None:
        self._record, self._usages, self._difference = record, usages, difference
        self._points = points(record.match, record.results)
        self._digest, self._content = record.digest(), Precompressed.of(record.dump())

    def store(self, session: Session, match_id: int) -> None:
        """Stores the results, the record and the totals, in the transaction that ends the lease."""
        record, stored = self._record, session.get_one(StoredMatch, match_id)
        for entry, usage in zip(stored.entries, self._usages, strict=True):
            entry.points, entry.cpu_seconds = self._points[entry.position], usage.cpu_seconds
            entry.fouls = [asdict(f) for f in record.results.fouls if f.bot == entry.position]
            entry.log = json.dumps(usage.messages).encode() if usage.messages else None
        _mark_losses_and_fouls(stored)
        if stored.number is not None:
            stored.outcome = Outcome.of(record).dump()
        stored.status, stored.finished_at = FINISHED, time.time()
        stored.digest, stored.difference = self._digest, self._difference
        stored.decisions = sum(usage.decisions for usage in self._usages)
        session.add(StoredRecord(match_id=match_id, content=self._content))
        # This comes last, because it locks the ladder's row against other workers until the commit.
        if stored.rated:
            ladder = stored.entries[0].bot.ladder
            touch_ladder(session, ladder)
            add_to_totals(session, ladder, record, [entry.bot_id for entry in stored.entries])
            add_play_stats(session, stored, record)


def store_result(
    session: Session, match_id: int, record: Record, usages: Sequence[Usage], difference: str | None
) -> None:
    Result(record, usages, difference).store(session, match_id)


def _mark_losses_and_fouls(stored: StoredMatch) -> None:
    for entry in stored.entries:
        others = (other.points or 0 for other in stored.entries if other.bot_id != entry.bot_id)
        entry.lost, entry.fouled = max(others, default=0) > (entry.points or 0), bool(entry.fouls)


def _require_finished(stored: StoredMatch, consequence: str) -> None:
    if stored.status != FINISHED:
        raise ConflictError(
            f"match {stored.id} is {stored.status}, not finished, so it {consequence}"
        )
