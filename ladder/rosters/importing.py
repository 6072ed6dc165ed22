"""Works out what a roster would change in a contest, and applies it."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from sqlalchemy.orm import Session

from ladder.contests import teams
from ladder.contests.contests import is_open
from ladder.contests.entrants import everyone
from ladder.contests.models import Contest, Entrant, Team
from ladder.rosters.reading import MOODLE, PLAIN, Roster, Student, identifiers
from referee.errors import InputError

_COPIED = ("full_name", "email", "student_id")


@dataclass
class Change:
    student: Student
    entrant: Entrant | None
    team: str | None
    """The team that the student is put in. None leaves them where they are."""

    @property
    def kind(self) -> Literal["new", "updated", "unchanged"]:
        if (entrant := self.entrant) is None:
            return "new"
        given = {name: value for name in _COPIED if (value := getattr(self.student, name))}
        is_same = all(getattr(entrant, name) == value for name, value in given.items())
        return "unchanged" if is_same and not self.moves else "updated"

    @property
    def moves(self) -> bool:
        return self.team is not None and self.team.casefold() != _team_key(self.entrant)


@dataclass
class Plan:
    roster: Roster
    changes: list[Change]
    absent: list[Entrant]
    """On the contest's roster but not in this file. They stay until someone removes them."""
    notes: list[str] = field(default_factory=list)


def plan_import(session: Session, contest: Contest, roster: Roster, with_teams: bool) -> Plan:
    people = everyone(session, contest)
    known = {key: each for each in people for key in _identifiers_of(each)}
    plan, matched = Plan(roster, [], [], list(roster.notes)), dict[Entrant, Student]()
    for student in roster.students:
        entrant = _match(student, known)
        if entrant and matched.setdefault(entrant, student) is not student:
            raise InputError(f"two rows of the file match the same student, {entrant.label}")
        plan.changes.append(Change(student, entrant, student.team if with_teams else None))
    plan.absent = [each for each in people if each.on_roster and each not in matched]
    _check_teams(session, contest, plan, people)
    return plan


def _identifiers_of(entrant: Entrant) -> list[str]:
    return identifiers(entrant.student_id, entrant.email, entrant.details)


def _match(student: Student, known: dict[str, Entrant]) -> Entrant | None:
    keys = identifiers(student.student_id, student.email, student.details)
    found = {known[key]: key for key in reversed(keys) if key in known}
    if len(found) > 1:
        owners = " and ".join(f"the {key} is {each.label}'s" for each, key in found.items())
        raise InputError(f"one row matches two students: {owners}")
    entrant = next(iter(found), None)
    old, new = entrant and entrant.student_id, student.student_id
    if old and new and old != new and old.lstrip("0") == new:
        raise InputError(
            f"the id {old} is {new} in this file, so a spreadsheet has dropped its zeros; "
            "import the file as the platform exported it"
        )
    return entrant


def _team_key(entrant: Entrant | None) -> str | None:
    return entrant.team.account.name.casefold() if entrant and entrant.team else None


def _check_teams(session: Session, contest: Contest, plan: Plan, people: list[Entrant]) -> None:
    moving = [change for change in plan.changes if change.moves]
    if contest.team_size == 1:
        refused, why = moving, "The contest has no teams, so the file's are left out."
    else:
        refused = [] if is_open(session, contest) else [c for c in moving if c.entrant]
        why = "The deadline has passed, so nobody changes team."
    for change in refused:
        change.team = None
    plan.notes += [why] * bool(refused)
    sizes = Counter(map(_team_key, people))
    moves = [(change.entrant, change.team) for change in moving if change.team]
    for entrant, team in moves:
        sizes[_team_key(entrant)] -= 1
        sizes[team.casefold()] += 1
    for _, team in moves:
        if plan.roster.platform == MOODLE and ", " in team:
            cause = f"a student is in several groups ({team})"
        elif team.startswith("house:"):
            cause = f"the name {team} is kept for a house bot"
        elif (size := sizes[team.casefold()]) > contest.team_size:
            cause = f"{team} would have {size} members, and team_size is {contest.team_size}"
        else:
            continue
        raise InputError(f"{cause}; mend the file, or import it without its teams")


def apply_plan(session: Session, contest: Contest, plan: Plan) -> None:
    """An empty cell leaves what is known, so a file with fewer columns loses nothing."""
    existing, moves = teams.teams_of(session, contest), dict[Entrant, Team | None]()
    for change in plan.changes:
        student = change.student
        entrant = change.entrant or Entrant(contest_id=contest.id, details={})
        if student.email and student.email.lower() != (entrant.email or "").lower():
            entrant.link_sha256 = None  # It may have gone to the wrong person.
        for name in _COPIED:
            setattr(entrant, name, getattr(student, name) or getattr(entrant, name))
        entrant.details = entrant.details | student.details
        session.add(entrant)
        if change.team and change.moves:
            if (key := change.team.casefold()) not in existing:
                existing[key] = teams.new_team(session, contest, change.team, None)
            existing[key].code, moves[entrant] = None, existing[key]
    if plan.roster.platform != PLAIN:
        contest.platform = plan.roster.platform
    teams.move(session, contest, moves)
