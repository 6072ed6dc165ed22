"""Finds the account and the places of someone whom the sign-on provider vouches for."""

from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from ladder.accounts.accounts import SUSPENDED, add_user
from ladder.accounts.models import User
from ladder.contests.models import Contest, Entrant
from ladder.errors import ConflictError, ForbiddenError
from ladder.rosters.links import attach
from ladder.storage.database import settings_of


class Identity(NamedTuple):
    subject: str
    email: str
    """Verified by the provider, and in lower case."""


def sign_on(session: Session, identity: Identity, visitor_id: int | None) -> User | None:
    """The account, or None if the person may make one. A signed-in visitor connects their own."""
    user = session.scalar(select(User).where(User.sso_subject == identity.subject))
    if user and visitor_id not in (None, user.id):
        raise ConflictError(f"{identity.email} signs in to another account here; sign out first")
    if user is None and visitor_id:
        user = session.get_one(User, visitor_id)
    # An account that has a subject already is someone else's, whose address was passed on.
    proved = select(User).where(User.email == identity.email, User.sso_subject.is_(None))
    if (user := user or session.scalar(proved.order_by(User.id).limit(1))) is None:
        _require_admission(session, identity)
        return None
    return _connect(session, user, identity)


def sign_up(session: Session, identity: Identity, name: str) -> User:
    if sign_on(session, identity, None):
        raise ConflictError(f"{identity.email} has an account already; sign in again")
    return _connect(session, add_user(session, name, None), identity)


def _places(identity: Identity) -> Select[Entrant]:
    listed = select(Entrant).where(func.lower(Entrant.email) == identity.email)
    return listed.order_by(Entrant.contest_id)


def _require_admission(session: Session, identity: Identity) -> None:
    places = session.scalars(_places(identity)).all()
    if any(place.user_id is None for place in places):
        return
    if any(place.user and not place.user.suspended for place in places):
        raise ConflictError(
            f"an account has claimed the place of {identity.email} already; sign in to it with "
            "its password, and connect single sign-on on its page"
        )
    if settings_of(session).registration != "open":
        raise ForbiddenError(f"{identity.email} is on no roster here; ask your organiser")


def _connect(session: Session, user: User, identity: Identity) -> User:
    if user.suspended:
        raise ForbiddenError(SUSPENDED)
    user.sso_subject, user.email = identity
    for place in session.scalars(_places(identity).where(Entrant.user_id.is_(None))).all():
        contest = session.get_one(Contest, place.contest_id, with_for_update={"key_share": True})
        with suppress(ConflictError):  # They have another place on that roster.
            attach(session, contest, place, user)
    return user
