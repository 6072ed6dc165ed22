"""Asks a worker to compare a contest's entries, and stores what it finds."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from ladder.bots.listings import get_listing
from ladder.contests.entries import standing_entries
from ladder.contests.models import Contest
from ladder.jobs.jobs import MATCHES
from ladder.jobs.models import HAS_NO_SUBJECT, Job
from ladder.similarity.models import Comparison
from referee.bots.program import house_program
from referee.games import game_names, get_game


def entry_ids(session: Session, contest: Contest) -> list[int]:
    return sorted(bot.id for bot in standing_entries(session, contest).values())


def is_current(session: Session, contest: Contest, found: Comparison | None) -> bool:
    return (found.bot_ids if found else []) == entry_ids(session, contest)


def request_comparison(session: Session, contest: Contest) -> None:
    """Lock the contest first."""
    found = session.get(Comparison, contest.id)
    if not is_current(session, contest, found):
        session.add(found := found or Comparison(contest_id=contest.id))
        found.pending = True
        _queue_job(session)


def next_pending(session: Session) -> Contest | None:
    pending = select(Contest).join(Comparison).where(Comparison.pending)
    return session.scalar(pending.where(Contest.game.in_(game_names())).limit(1))


def _queue_job(session: Session) -> None:
    """A job with no subject takes whichever comparison is pending."""
    is_queued = session.scalar(select(Job.id).where(HAS_NO_SUBJECT, Job.queue == MATCHES).limit(1))
    if not is_queued and next_pending(session):
        session.add(Job(queue=MATCHES))


def store_comparison(
    session: Session, contest_id: int, bot_ids: list[int], pairs: list[dict[str, Any]]
) -> None:
    found = session.get_one(Comparison, contest_id)
    found.bot_ids, found.pairs, found.pending = bot_ids, pairs, False
    _queue_job(session)


def texts_of(
    session: Session, contest: Contest, name: str, bot_id: int | None
) -> Mapping[str, str]:
    """An entry's text files by path. With no id, those of the house bot of that name."""
    if bot_id is None:
        program = house_program(get_game(contest.game), name.removeprefix("house:"))
        return {path: data.decode() for path, data in program.files.items()}
    listing = get_listing(session, bot_id)
    return {file.path: file.text for file in listing.files if file.text} if listing else {}
