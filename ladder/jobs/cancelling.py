"""Cancels work. A worker that holds a deleted job loses its lease, stops, and stores nothing.

Cancelled work has the status `failed`, which older clients know, and is marked as cancelled.
"""

from collections.abc import Collection

from sqlalchemy import ColumnElement, delete, select, update
from sqlalchemy.orm import Session

from ladder.accounts.accounts import ADMIN
from ladder.accounts.models import User
from ladder.bots.models import CHECKING, REJECTED, Bot
from ladder.duels.models import Duel
from ladder.errors import ConflictError, ForbiddenError, NotFoundError
from ladder.jobs.jobs import fail_match
from ladder.jobs.models import Job
from ladder.matches.models import FAILED, PUBLIC, RUNNING, Entry, StoredMatch
from ladder.matches.visibility import get_match, takes_part
from ladder.trials.models import Trial

DISABLED = "one of its bots was disabled or deleted"


def cancel_matches(session: Session, which: ColumnElement[bool], reason: str) -> int:
    """Cancels the unfinished matches that meet a condition, and returns how many."""
    theirs = select(StoredMatch.id).where(StoredMatch.id == Job.match_id, which).exists()
    match_ids = session.scalars(delete(Job).where(theirs).returning(Job.match_id)).all()
    for match_id in sorted(filter(None, match_ids)):
        fail_match(session, match_id, reason, cancelled=True)
    session.flush()
    return len(match_ids)


def delete_trials(session: Session, which: ColumnElement[bool]) -> None:
    session.execute(delete(Job).where(Job.trial_id.in_(select(Trial.id).where(which))))
    session.execute(delete(Trial).where(which))


def may_cancel(user: User | None, work: StoredMatch | Duel) -> bool:
    return user is not None and (user.id == work.requester_id or ADMIN in user.roles)


def cancel_match(session: Session, match_id: int, user: User | None) -> StoredMatch:
    """With no `user`, it is an admin's command. A duel's block is cancelled with its duel."""
    is_admin = user is None or ADMIN in user.roles
    found = session.get(StoredMatch, match_id) if is_admin else None
    match = found or get_match(session, match_id)
    reason = _reason(user, match, f"match {match_id}")
    if match.requester_id is None and match.visibility != PUBLIC:
        raise ConflictError(f"match {match_id} is part of a contest, which needs its result")
    waiting = session.scalar(select(Job.id).where(Job.match_id == match_id))
    if waiting and match.duel_id:
        _cancel_duels(session, Duel.id == match.duel_id, reason)
    cancel_matches(session, StoredMatch.id == match_id, reason)
    session.refresh(match)
    _require_cancelled(match, f"match {match_id}")
    return match


def cancel_duel(session: Session, duel_id: int, user: User | None) -> Duel:
    """With no `user`, it is an admin's command."""
    duel = session.get(Duel, duel_id)
    if duel is None or not (
        user is None or may_cancel(user, duel) or takes_part(session, None, (duel.new, duel.old))
    ):
        raise NotFoundError(f"there is no duel {duel_id}")
    _cancel_duels(session, Duel.id == duel_id, _reason(user, duel, f"duel {duel_id}"))
    session.refresh(duel)
    _require_cancelled(duel, f"duel {duel_id}")
    return duel


def cancel_work_of_bots(session: Session, bot_ids: Collection[int]) -> None:
    session.execute(delete(Job).where(Job.bot_id.in_(bot_ids)))
    seated = select(Entry).where(Entry.match_id == StoredMatch.id, Entry.bot_id.in_(bot_ids))
    cancel_matches(session, seated.exists(), DISABLED)


def cancel_work_of_user(session: Session, user_id: int, reason: str) -> None:
    """Cancels their duels, challenges, trials and checks. Rated matches are the ladder's."""
    _cancel_duels(session, Duel.requester_id == user_id, reason)
    cancel_matches(session, StoredMatch.requester_id == user_id, reason)
    delete_trials(session, Trial.user_id == user_id)
    checking = select(Bot.id).where(Bot.owner_id == user_id, Bot.status == CHECKING)
    checks = delete(Job).where(Job.bot_id.in_(checking))
    unchecked = Bot.id.in_(session.scalars(checks.returning(Job.bot_id)).all())
    error = f"not checked, because {reason}"
    session.execute(update(Bot).where(unchecked).values(status=REJECTED, error=error))


def _cancel_duels(session: Session, which: ColumnElement[bool], reason: str) -> None:
    ended = update(Duel).where(which, Duel.status == RUNNING)
    ended = ended.values(status=FAILED, cancelled=True, error=reason)
    duel_ids = session.scalars(ended.returning(Duel.id)).all()
    cancel_matches(session, StoredMatch.duel_id.in_(duel_ids), reason)


def _reason(user: User | None, work: StoredMatch | Duel, name: str) -> str:
    if user and not may_cancel(user, work):
        raise ForbiddenError(f"only an admin, or whoever asked for {name}, may cancel it")
    is_own = user is not None and user.id == work.requester_id
    return "whoever asked for it cancelled it" if is_own else "an admin cancelled it"


def _require_cancelled(work: StoredMatch | Duel, name: str) -> None:
    if not work.cancelled:
        raise ConflictError(f"{name} has {work.status} already, so it cannot be cancelled")
