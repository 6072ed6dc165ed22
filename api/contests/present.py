"""Contests as the visitor may see them."""

from collections.abc import Iterator

from flask import Response
from sqlalchemy.orm import Session

from api.contests.schemas import ContestOut, ContestSummary, FinalOut
from api.context import database, reader
from api.identity import owns, signed_in, visitor, visitor_id
from ladder.contests import contests, downloads, finals
from ladder.contests.models import OPEN, SHORT, STALLED, Contest
from ladder.contests.schedule import commitment
from ladder.matches.models import FAILED, FINISHED
from ladder.storage.database import now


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
    )


def contest(session: Session, stored: Contest) -> ContestOut:
    entries, user = contests.entries(session, stored), visitor()
    statuses = finals.match_statuses(session, stored)
    troubles = {
        SHORT: f"too few entrants: the final needs {stored.seats} entries and has {len(entries)}; "
        "they are kept, and the organiser can open the contest again with a later deadline",
        STALLED: f"the server failed to play {statuses[FAILED]:,} of the matches, through no fault "
        "of any bot; its log has the cause, and the organiser can then resume the final",
    }
    return ContestOut(
        **summary(session, stored).model_dump(),
        **{name: getattr(stored, name) for name in ("options", "limits", "seats", "deals")},
        trouble=troubles.get(stored.status),
        commitment=commitment(stored.seed),
        seed=stored.seed if stored.status == FINISHED else None,
        invite_code=stored.invite_code if visitor_id() == stored.organiser_id else None,
        notice=contests.SOURCE_NOTICE,
        joined=user is not None and contests.has_joined(session, stored, user),
        entry=next((bot.id for bot in entries if owns(bot)), None),
        entries=len(entries),
        final=FinalOut(**finals.cost(stored, entries)._asdict(), finished=statuses[FINISHED]),
    )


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
