"""Lets only the first of several equal requests act, whichever web processes they reach."""

from sqlalchemy import delete, select, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Session

from ladder.forms.models import Submission
from ladder.storage.database import now

_CLAIM_SECONDS = 60
"""A claim lapses, in case its process died."""


def claim(session: Session, sha256: str) -> bool:
    """Whether this request is the first. If so, it must then `finish` or `release`."""
    current_time = now(session)
    insert = sqlite.insert if session.get_bind().dialect.name == "sqlite" else postgresql.insert
    fresh = {"expires": current_time + _CLAIM_SECONDS, "location": None, "user_id": None}
    taken = (
        insert(Submission)
        .values(sha256=sha256, **fresh)
        .on_conflict_do_update(
            index_elements=["sha256"], set_=fresh, where=Submission.expires < current_time
        )
    )
    return session.scalar(taken.returning(Submission.sha256)) is not None


def finish(session: Session, sha256: str, location: str, user_id: int | None, seconds: int) -> None:
    outcome = {"location": location, "user_id": user_id, "expires": now(session) + seconds}
    session.execute(update(Submission).where(Submission.sha256 == sha256).values(outcome))


def release(session: Session, sha256: str) -> None:
    session.execute(delete(Submission).where(Submission.sha256 == sha256))


def delete_expired(session: Session) -> None:
    old = select(Submission.sha256).where(Submission.expires < now(session))
    session.execute(
        delete(Submission).where(Submission.sha256.in_(old.with_for_update(skip_locked=True)))
    )
