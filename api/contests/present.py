"""Contests as the visitor may see them."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from flask import Response
from sqlalchemy.orm import Session

from api.contests.schemas import (
    ContestOut,
    ContestSummary,
    EstimateOut,
    FinalOut,
    Review,
    RoundOut,
    TeamOut,
)
from api.context import database, reader
from api.downloads import download
from api.identity import signed_in, visitor_id
from ladder.bots.models import Bot
from ladder.contests import contests, cost, downloads, finals, organising, teams
from ladder.contests.access import entrant_of, is_staff
from ladder.contests.bundle import results_csv
from ladder.contests.entries import final_entries, standing_entries
from ladder.contests.models import OPEN, SHORT, STALLED, Contest, Team
from ladder.contests.schedule import commitment
from ladder.grades.baselines import baselines_of
from ladder.matches.models import FAILED, FINISHED
from ladder.storage.database import now

_REOPENED = (
    "This contest was opened again after its deadline, and by then the staff had downloaded the "
    "sources of its entries."
)


def summary(session: Session, stored: Contest) -> ContestSummary:
    is_closed = stored.status == OPEN and stored.deadline <= now(session)
    return ContestSummary(
        id=stored.id,
        name=stored.name,
        game=stored.game,
        organiser=stored.organiser.name,
        status="closed" if is_closed else stored.status,  # type: ignore[arg-type]
        deadline=stored.deadline_text,
        invite_only=stored.invite_code is not None,
        private=stored.private,
    )


def contest(session: Session, stored: Contest) -> ContestOut:
    entries, entrant = final_entries(session, stored), entrant_of(session, stored, visitor_id())
    entry = standing_entries(session, stored).get(entrant.owner_id or 0) if entrant else None
    statuses = finals.match_statuses(session, stored)
    may_plan = stored.status in (OPEN, SHORT) and is_staff(session, stored, visitor_id())
    troubles = {
        SHORT: f"too few entrants: the final needs {stored.seats} entries and has {len(entries)}; "
        "they are kept, and the organiser can open the contest again with a later deadline"
        + ("; grades do not depend on the final" if baselines_of(session, stored) else ""),
        STALLED: f"the server failed to play {statuses[FAILED]:,} of the matches, through no fault "
        "of any bot; its log has the cause, and the organiser can then resume the final",
    }
    return ContestOut(
        **summary(session, stored).model_dump(),
        **{
            name: getattr(stored, name)
            for name in ("options", "limits", "seats", "deals", "final_deals", "team_size")
        },
        trouble=troubles.get(stored.status),
        commitment=commitment(stored.seed),
        seed=stored.seed if stored.status == FINISHED else None,
        invite_code=stored.invite_code if visitor_id() == stored.organiser_id else None,
        notice=contests.notice(stored),
        warning=_REOPENED if stored.reopened_after_download else None,
        staff=organising.staff_names(session, stored),
        team=_team(session, entrant.team) if entrant and entrant.team else None,
        own_deadline=contests.deadline_of(stored, entrant)[1],
        joined=entrant is not None,
        entry=entry.id if entry else None,
        entries=len(entries),
        final=FinalOut(**cost.size(stored, entries)._asdict(), finished=statuses[FINISHED]),
        rounds=_rounds(stored, len(entries), statuses[FINISHED]),
        estimate=_estimate(session, stored, entries, len(entries)) if may_plan else None,
    )


def _rounds(stored: Contest, entries: int, finished: int) -> list[RoundOut]:
    """A round begins only when the one before it is over, so one count gives the progress."""
    schedule = cost.planned_schedule(stored, entries)
    if not schedule.is_in_rounds:
        return []
    plan = schedule.plan
    return [
        RoundOut(matches=size, deals=plan.deals, finished=min(max(finished - end + size, 0), size))
        for size, end in zip(plan.rounds, plan.ends, strict=True)
    ]


def _estimate(session: Session, stored: Contest, bots: Sequence[Bot], count: int) -> EstimateOut:
    found = cost.Costs(session, stored, bots, count).estimate(stored.final_deals)
    return EstimateOut(**found._asdict())


def _team(session: Session, team: Team) -> TeamOut:
    names = [member.user.name for member in teams.members(session, team) if member.user]
    return TeamOut(name=team.account.name, members=names, code=team.code)


def review(draft: Contest, entries: int) -> Review:
    return Review(
        **cost.expected_size(draft, entries)._asdict(),
        rounds=_rounds(draft, entries, 0),
        estimate=_estimate(reader(), draft, [], entries),
        deadline=draft.deadline_text,
        deadline_utc=datetime.fromtimestamp(draft.deadline, UTC),
        seats=draft.seats,
        limits=draft.limits,
        entries=entries,
    )


def results_file(stored: Contest) -> Response:
    return download(results_csv(downloads.results(stored)), f"contest-{stored.id}.csv", "text/csv")


def bundle(stored: Contest) -> Response:
    return _zip(downloads.bundle(database(), reader(), stored), f"contest-{stored.id}.zip")


def sources(stored: Contest) -> Response:
    pieces = downloads.sources(database(), reader(), stored, signed_in())
    response = _zip(pieces, f"contest-{stored.id}-sources.zip")
    response.headers["Cache-Control"] = "private, no-store"
    return response


def _zip(pieces: Iterator[bytes], name: str) -> Response:
    headers = {"Content-Disposition": f"attachment; filename={name}"}
    return Response(pieces, mimetype="application/zip", headers=headers)
