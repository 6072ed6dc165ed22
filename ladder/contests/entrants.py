"""What staff do with entrants: find them, grant extensions, and remove them."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from ladder.accounts.accounts import find_user, get_user
from ladder.accounts.models import User
from ladder.contests.access import require_staff
from ladder.contests.contests import get_contest, require_not_cancelled
from ladder.contests.deadlines import read_deadline
from ladder.contests.entries import update_practice
from ladder.contests.models import Contest, Entrant
from ladder.contests.organising import own_contest
from ladder.contests.teams import members
from ladder.errors import NotFoundError
from ladder.storage.database import now
from referee.errors import InputError


def everyone(session: Session, contest: Contest) -> list[Entrant]:
    """In the order in which they were listed or joined."""
    ours = select(Entrant).where(Entrant.contest_id == contest.id)
    return list(session.scalars(ours.order_by(Entrant.id)))


def find(session: Session, contest: Contest, name: str) -> list[Entrant]:
    """One entrant by account, id, address, full name or `entrant:ID`, or a team's members."""
    wanted, meanings = " ".join(name.split()).casefold(), list[list[Entrant]]()
    people = everyone(session, contest)
    for each in people:
        own = (each.user and each.user.name, each.student_id, each.email, each.full_name)
        if wanted in [text.casefold() for text in (*own, f"entrant:{each.id}") if text]:
            meanings.append([each])
    team = [each for each in people if each.team and each.team.account.name.casefold() == wanted]
    if team and team not in meanings:
        meanings.append(team)
    if not meanings:
        raise NotFoundError(f"contest {contest.id} has no entrant or team {name[:60]!r}")
    if len(meanings) > 1:
        choices = ", ".join(each.student_id or f"entrant:{each.id}" for each, *_ in meanings[:5])
        raise InputError(f"{name[:60]!r} names more than one entrant; give one of {choices}")
    return meanings[0]


def grant_extension(
    session: Session, contest_id: int, user: User, deadline: str, name: str
) -> list[Entrant]:
    """Covers the whole of a student's team. A user who has not joined is let in."""
    contest = require_staff(session, get_contest(session, contest_id, lock=True), user)
    moment = read_deadline(deadline, now(session))
    if moment.timestamp() <= require_not_cancelled(contest).deadline:
        raise InputError(f"an extension ends after the contest's deadline, {contest.deadline_text}")
    try:
        people = find(session, contest, name)
    except NotFoundError:
        if find_user(session, name) is None:
            raise
        people = [Entrant(contest_id=contest.id, user=get_user(session, name))]
        session.add_all(people)
    if team := people[0].team:
        people = members(session, team)
    for entrant in people:
        entrant.extension, entrant.extension_text = moment.timestamp(), moment.isoformat()
    session.flush()
    return people


def remove(session: Session, contest_id: int, user: User, name: str) -> Contest:
    """Their uploads are kept, and stand again if they come back. A final that has begun stands."""
    contest = own_contest(session, contest_id, user)
    for entrant in find(session, contest, name):
        session.delete(entrant)
    session.flush()
    update_practice(session, contest)
    return contest
