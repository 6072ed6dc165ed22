"""What an admin may do to users, bots and failed matches."""

from collections.abc import Sequence

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from ladder.accounts.accounts import get_user as get_user
from ladder.accounts.models import User
from ladder.bots.bots import get_bot, lock_owner, touch_ladder
from ladder.bots.models import ACTIVE, CHECKING, REJECTED, RETIRED, Bot
from ladder.contests.models import STALLED, Contest
from ladder.errors import ConflictError
from ladder.jobs.cancelling import cancel_work_of_bots, cancel_work_of_user
from ladder.matches.matches import queue_again
from ladder.matches.models import RUNNING, Entry, StoredMatch
from referee.errors import InputError


def suspend(session: Session, user: User) -> None:
    cancel_work_of_user(session, user.id, "the account was suspended")
    user.suspended = True


def disable_bot(session: Session, bot_id: int, reason: str) -> Bot:
    bot = get_bot(session, bot_id)
    if bot.is_house:
        raise ConflictError(f"bot {bot_id} is a house bot, which its ladder needs")
    if not (reason.isprintable() and len(reason) <= 200):
        raise InputError("a reason is at most 200 printable characters")
    withdraw(session, [bot])
    bot.error, bot.rehearsal_deal = f"an admin disabled it: {reason or 'no reason given'}", None
    return bot


def withdraw(session: Session, bots: Sequence[Bot]) -> None:
    """Disables these bots, which must have one owner. Their past results stay."""
    # Locks are taken in the order that workers and uploads take them.
    ids = sorted({bot.contest_id for bot in bots if bot.contest_id})
    contests = {
        found: session.get_one(Contest, found, with_for_update={"key_share": True}) for found in ids
    }
    cancel_work_of_bots(session, [bot.id for bot in bots])
    for bot in sorted(bots, key=lambda bot: bot.ladder):
        lock_owner(session, bot.owner_id)
        touch_ladder(session, bot.ladder)
        session.refresh(bot)
        contest = contests[bot.contest_id] if bot.contest_id else None
        if contest and contest.status in (RUNNING, STALLED) and bot.id in contest.finalist_ids:
            raise ConflictError(
                f"bot {bot.id} is in the final of contest {bot.contest_id}; wait for that to end"
            )
        bot.disabled = True
        bot.status = {ACTIVE: RETIRED, CHECKING: REJECTED}.get(bot.status, bot.status)


def retry_failed(session: Session, match_id: int | None = None) -> int:
    """Queues one failed match again, or all of them, and returns how many.

    A duel's matches are left out, because a failed duel has to be started again.
    """
    disabled = select(Entry).join(Bot).where(Entry.match_id == StoredMatch.id, Bot.disabled)
    which = StoredMatch.duel_id.is_(None) & ~disabled.exists()
    rows = queue_again(session, which if match_id is None else which & (StoredMatch.id == match_id))
    if match_id is not None and not rows:
        raise ConflictError(
            f"match {match_id} has not failed, was cancelled, is part of a duel, "
            "or has a bot that is disabled"
        )
    finals = Contest.id.in_({match.contest_id for match in rows if match.contest_id})
    session.execute(update(Contest).where(finals, Contest.status == STALLED).values(status=RUNNING))
    return len(rows)
