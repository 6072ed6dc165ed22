"""Entrants and rosters as staff see them."""

from collections.abc import Iterable

from sqlalchemy.orm import Session

from api.identity import owns
from api.rosters.schemas import EntrantOut, LinkList, LinkOut, RosterOut, RosterRow
from ladder.bots.models import CHECKING, Bot
from ladder.contests.contests import deadline_of
from ladder.contests.entries import newest_uploads, standing_entries
from ladder.contests.models import Contest, Entrant
from ladder.rosters.importing import Plan
from ladder.rosters.links import Issued, has_link
from ladder.storage.database import now


def person_fields(entrant: Entrant) -> dict[str, str | None]:
    return {name: getattr(entrant, name) for name in ("full_name", "email", "student_id")}


def present_entrants(
    session: Session, contest: Contest, people: Iterable[Entrant]
) -> list[EntrantOut]:
    standing, newest = standing_entries(session, contest), newest_uploads(session, contest)
    shown, current_time = [], now(session)
    for entrant in people:
        entry, last = standing.get(entrant.owner_id or 0), newest.get(entrant.owner_id or 0)
        shown.append(
            EntrantOut(
                **person_fields(entrant),
                id=entrant.id,
                name=entrant.user.name if entrant.user else None,
                team=entrant.team.account.name if entrant.team else None,
                joined=entrant.user is not None,
                entry=entry.id if entry else None,
                problem=None if entry else _problem(entrant, last, current_time),
                late=entry is not None and entry.late,
                deadline=deadline_of(contest, entrant)[1],
            )
        )
    return shown


def _problem(entrant: Entrant, last: Bot | None, current_time: float) -> str:
    if last is None and entrant.user is None:
        return "has not used their link" if has_link(entrant, current_time) else "has no link yet"
    if last is None:
        return "has uploaded nothing"
    if last.status == CHECKING:
        return "the upload is being checked"
    if last.disabled:
        return "the upload was disabled or deleted"
    cause = (last.error or "").partition("\n")[0][:200] if owns(last) else ""
    return f"the last upload was rejected: {cause}".removesuffix(": ")


def present_plan(plan: Plan) -> RosterOut:
    rows = [
        RosterRow(
            **change.student.model_dump(include={"full_name", "email", "student_id"}),
            team=change.team,
            change=change.kind,
        )
        for change in plan.changes
    ]
    return RosterOut(
        platform=plan.roster.platform,
        columns=plan.roster.columns,
        items=rows,
        absent=[entrant.label for entrant in plan.absent],
        notes=plan.notes,
    )


def present_links(issued: Issued) -> LinkList:
    links = [LinkOut(**person_fields(entrant), link=link) for entrant, link in issued.links]
    return LinkList(mailed=issued.mailed, remaining=issued.remaining, items=links)
