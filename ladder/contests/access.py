"""Who may see and do what in a contest.

`get_contest`, `get_bot` and `get_match` all ask here, so a route cannot forget that a contest is
private.
"""

from sqlalchemy import ColumnElement, or_, select
from sqlalchemy.orm import Session

from ladder.accounts.models import User
from ladder.bots.models import Bot
from ladder.contests.models import OPEN, Contest, Entrant, Staff
from ladder.errors import ForbiddenError
from ladder.storage.database import current_user_id, serves_visitors


def entrant_of(session: Session, contest: Contest, user_id: int | None) -> Entrant | None:
    if user_id is None:
        return None
    own = select(Entrant).where(Entrant.contest_id == contest.id, Entrant.user_id == user_id)
    return session.scalar(own)


def is_staff(session: Session, contest: Contest, user_id: int | None) -> bool:
    """The organiser is one of the staff."""
    if user_id is None:
        return False
    return user_id == contest.organiser_id or session.get(Staff, (contest.id, user_id)) is not None


def require_staff(session: Session, contest: Contest, user: User) -> Contest:
    if not is_staff(session, contest, user.id):
        raise ForbiddenError(f"only the organiser and staff of contest {contest.id} may do that")
    return contest


def require_organiser(contest: Contest, user: User) -> Contest:
    if user.id != contest.organiser_id:
        raise ForbiddenError(f"only the organiser of contest {contest.id} may do that")
    return contest


def visible_to(user_id: int | None) -> ColumnElement[bool]:
    """A condition on `Contest`."""
    if user_id is None:
        return ~Contest.private
    return or_(
        ~Contest.private,
        Contest.organiser_id == user_id,
        Contest.id.in_(select(Staff.contest_id).where(Staff.user_id == user_id)),
        Contest.id.in_(select(Entrant.contest_id).where(Entrant.user_id == user_id)),
    )


def may_see_contest(session: Session, contest: Contest | None) -> bool:
    """Whether the current visitor may know of the contest, and of its bots and matches."""
    if not (contest and contest.private and serves_visitors(session)):
        return True
    same = select(Contest.id).where(Contest.id == contest.id)
    return session.scalar(same.where(visible_to(current_user_id(session)))) is not None


def may_see_bot(session: Session, bot: Bot) -> bool:
    """A contest's bots that are not on its ladder are its baselines, which only staff see."""
    contest = bot.contest
    if contest is None or not serves_visitors(session):
        return True
    user_id = current_user_id(session)
    if bot.ladder != contest.ladder:
        return is_staff(session, contest, user_id)
    return bot.owner_id == user_id or may_see_contest(session, contest)


def may_read_bot(session: Session, bot: Bot, user_id: int | None) -> bool:
    """Source, logs and errors are for the owner, their team, and the contest's staff."""
    if user_id is None or bot.is_house:
        return False
    if bot.owner_id == user_id or (contest := bot.contest) is None:
        return bot.owner_id == user_id
    entrant = entrant_of(session, contest, user_id)
    if entrant and entrant.team_id == bot.owner_id:
        return True
    is_allowed = contest.staff_read_early or contest.status != OPEN or bot.ladder != contest.ladder
    return is_allowed and is_staff(session, contest, user_id)
