"""What deleting an account does to its contests."""

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from ladder.contests.contests import is_open
from ladder.contests.models import CANCELLED, OPEN, Contest, Entrant, Staff
from ladder.contests.teams import members
from ladder.errors import ConflictError


def leave_contests(session: Session, user_id: int) -> list[int]:
    """Returns the accounts of the teams that have nobody left."""
    organised = select(Contest.id).where(Contest.organiser_id == user_id)
    if ids := sorted(session.scalars(organised.where(Contest.status != CANCELLED))):
        raise ConflictError(
            f"this account organises contest {', '.join(map(str, ids))}; first hand each over, "
            "on its page or with `cardhall contest hand-over`, or cancel it; "
            "on the server's machine, `cardhall admin hand-over` does it for the organiser"
        )
    session.execute(delete(Staff).where(Staff.user_id == user_id))
    own, abandoned = select(Entrant).where(Entrant.user_id == user_id), []
    for entrant in session.scalars(own.order_by(Entrant.contest_id)).all():
        contest = session.get_one(Contest, entrant.contest_id, with_for_update={"key_share": True})
        if contest.status == OPEN and not is_open(session, contest):
            raise ConflictError(f"the final of contest {contest.id} is about to begin; wait for it")
        if entrant.team and members(session, entrant.team) == [entrant]:
            abandoned.append(entrant.team.account_id)
        # A roster is the organiser's own record, and after the deadline so is the grade.
        if not entrant.on_roster:
            session.delete(entrant)
        elif contest.status == OPEN:
            entrant.user, entrant.made_account = None, False
    return abandoned


def frozen_entries(session: Session) -> set[int]:
    """The bots whose sources an audit of a final needs."""
    frozen = select(Contest.finalist_ids).where(Contest.status != CANCELLED)
    return {bot_id for ids in session.scalars(frozen) for bot_id in ids}
