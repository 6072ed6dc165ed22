"""Teams, which come from the roster or are formed by students."""

import secrets

from sqlalchemy import select
from sqlalchemy.orm import Session

from ladder.accounts.accounts import checked_name
from ladder.accounts.models import User
from ladder.contests.access import entrant_of
from ladder.contests.contests import get_contest, is_same_code, require_open
from ladder.contests.entries import add_upload, standing_entries, update_practice, uploads_of
from ladder.contests.models import Contest, Entrant, Team
from ladder.contests.terms import new_code
from ladder.errors import ConflictError, ForbiddenError


def teams_of(session: Session, contest: Contest) -> dict[str, Team]:
    """By their names, case-folded."""
    found = session.scalars(select(Team).where(Team.contest_id == contest.id))
    return {team.account.name.casefold(): team for team in found}


def members(session: Session, team: Team) -> list[Entrant]:
    return list(session.scalars(select(Entrant).filter_by(team=team).order_by(Entrant.id)))


def new_team(session: Session, contest: Contest, name: str, code: str | None) -> Team:
    # Users cannot choose a name with a colon, so nobody can sign in to this account or find it.
    account = User(name=name, folded_name=f"team:{secrets.token_hex(8)}")
    session.add(team := Team(account=account, contest_id=contest.id, code=code))
    session.flush()
    return team


def move(session: Session, contest: Contest, moves: dict[Entrant, Team | None]) -> None:
    """A team with no upload takes over the entry of the first member who brings one."""
    standing = standing_entries(session, contest)
    for entrant, team in moves.items():
        own = standing.get(entrant.user_id) if entrant.user_id else None
        entrant.team = team
        if team and own and not session.scalar(uploads_of(contest, team.account_id).limit(1)):
            add_upload(session, contest, team.account, own.filename, own.upload.content)
    session.flush()
    for team in {team for team in moves.values() if team}:
        _share_extension(members(session, team))
    update_practice(session, contest)


def _share_extension(team: list[Entrant]) -> None:
    """They share one entry, so they share its deadline."""
    latest = max(team, key=lambda member: member.extension or 0)
    for member in team:
        member.extension, member.extension_text = latest.extension, latest.extension_text


def form_team(session: Session, contest_id: int, user: User, name: str) -> Contest:
    contest, entrant = _free_entrant(session, contest_id, user)
    name = checked_name(name, "a team's name")
    if name.casefold() in teams_of(session, contest):
        raise ConflictError(f"there is a team {name} already; to join it, ask it for its code")
    move(session, contest, {entrant: new_team(session, contest, name, new_code())})
    return contest


def join_team(session: Session, contest_id: int, user: User, code: str) -> Contest:
    contest, entrant = _free_entrant(session, contest_id, user)
    teams = teams_of(session, contest).values()
    if (team := next((team for team in teams if is_same_code(code, team.code)), None)) is None:
        raise ForbiddenError("no team has that code; its members see it on the contest's page")
    if team != entrant.team and len(members(session, team)) >= contest.team_size:
        raise ConflictError(f"{team.account.name} is full, at {contest.team_size} members")
    move(session, contest, {entrant: team})
    return contest


def leave_team(session: Session, contest_id: int, user: User) -> Contest:
    """The team keeps its entry, and the student's own earlier entry stands again."""
    contest, entrant = _free_entrant(session, contest_id, user)
    if entrant.team is None:
        raise ConflictError("you are in no team")
    move(session, contest, {entrant: None})
    return contest


def _free_entrant(session: Session, contest_id: int, user: User) -> tuple[Contest, Entrant]:
    contest = get_contest(session, contest_id, lock=True)
    if (entrant := entrant_of(session, contest, user.id)) is None:
        raise ForbiddenError(f"join contest {contest.id} before you choose a team")
    require_open(session, contest, "so its teams stand")
    if contest.team_size == 1:
        raise ConflictError(f"contest {contest.id} has no teams")
    if entrant.team and entrant.team.code is None:
        raise ConflictError(f"the roster puts you in {entrant.team.account.name}; ask the staff")
    return contest, entrant
