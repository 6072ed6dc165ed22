"""Queues matches, and stores their results."""

import json
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from ladder.accounts.models import User
from ladder.accounts.throttle import spend
from ladder.bots.bots import get_bot, touch_ladder
from ladder.bots.models import ACTIVE, RETIRED, Bot
from ladder.errors import ConflictError, NotFoundError
from ladder.jobs.jobs import MATCHES
from ladder.jobs.models import Job
from ladder.matches.models import FINISHED, Entry, StoredMatch, StoredRecord
from ladder.matches.visibility import get_match as get_match
from ladder.ratings.play_stats import add_play_stats
from ladder.ratings.totals import add_to_totals
from ladder.settings import Settings
from referee.bots.log import Message
from referee.errors import InputError
from referee.games import get_game
from referee.match import Match, new_seed
from referee.records.outcome import Outcome
from referee.records.record import Record
from referee.scoring import points


class Usage(NamedTuple):
    """What is stored about one bot's play, besides the record."""

    decisions: int
    cpu_seconds: float
    messages: Sequence[Message]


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
    session.add(Job(match_id=stored.id, queue=queue))
    return stored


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
        _require_enabled(bot)


def _require_enabled(bot: Bot) -> None:
    if bot.disabled:
        raise ConflictError(f"bot {bot.id} was disabled or deleted, and so cannot play")


def rerun(session: Session, requester: User, original: StoredMatch) -> StoredMatch:
    # An early rerun would show the deals of a match that is still to be played.
    _require_finished(original, "cannot be played again")
    for entry in original.entries:
        _require_enabled(entry.bot)
    spend(session, "challenges", requester.id)
    bot_ids = [entry.bot_id for entry in original.entries]
    stored = queue_match(session, terms_of(original), bot_ids, rated=False)
    stored.requester_id, stored.rerun_of = requester.id, original.id
    stored.visibility = original.visibility
    return stored


def store_result(
    session: Session, match_id: int, record: Record, usages: Sequence[Usage], difference: str | None
) -> None:
    """Stores the results, the record and the totals.

    Call it in the transaction that ends the lease.
    """
    stored = session.get_one(StoredMatch, match_id)
    totals = points(record.match, record.results)
    for entry, usage in zip(stored.entries, usages, strict=True):
        entry.points, entry.cpu_seconds = totals[entry.position], usage.cpu_seconds
        entry.fouls = [asdict(foul) for foul in record.results.fouls if foul.bot == entry.position]
        entry.log = json.dumps(usage.messages).encode() if usage.messages else None
    _mark_losses_and_fouls(stored)
    if stored.number is not None:
        stored.outcome = Outcome.of(record).dump()
    stored.status, stored.finished_at = FINISHED, time.time()
    stored.digest, stored.difference = record.digest(), difference
    stored.decisions = sum(usage.decisions for usage in usages)
    session.add(StoredRecord(match_id=match_id, content=record.dump()))
    # This comes last, because it locks the ladder's row against other workers until the commit.
    if stored.rated:
        ladder = stored.entries[0].bot.ladder
        touch_ladder(session, ladder)
        add_to_totals(session, ladder, record, [entry.bot_id for entry in stored.entries])
        add_play_stats(session, stored, record)


def _mark_losses_and_fouls(stored: StoredMatch) -> None:
    for entry in stored.entries:
        others = (other.points or 0 for other in stored.entries if other.bot_id != entry.bot_id)
        entry.lost, entry.fouled = max(others, default=0) > (entry.points or 0), bool(entry.fouls)


def _require_finished(stored: StoredMatch, consequence: str) -> None:
    if stored.status != FINISHED:
        raise ConflictError(
            f"match {stored.id} is {stored.status}, not finished, so it {consequence}"
        )
