"""Changing a password, and starting and ending sessions and tokens."""

import secrets
import time

from sqlalchemy import Select, bindparam, delete, select
from sqlalchemy.orm import Session

from ladder.accounts.accounts import hash_password, hash_secret
from ladder.accounts.models import BrowserSession, Token, User
from ladder.errors import NotFoundError
from ladder.forms.models import Submission
from ladder.storage.database import Database, now

_SESSION_SECONDS = 30 * 86400


def set_password(database: Database, user_id: int, password: str) -> User:
    """Also revokes every token and signs out every browser."""
    hashed = hash_password(password)
    with database.write() as session:
        return store_password(session, session.get_one(User, user_id), hashed)


def store_password(session: Session, user: User, hashed: str) -> User:
    user.password_hash, user.reset_sha256 = hashed, None
    sign_out_everywhere(session, user.id)
    return user


def sign_out_everywhere(session: Session, user_id: int) -> None:
    for table in (Token, BrowserSession, Submission):
        session.execute(delete(table).where(table.user_id == user_id))


def start_session(session: Session, user: User) -> str:
    """Returns the secret for the browser's cookie."""
    secret, started = secrets.token_urlsafe(32), now(session)
    lapsed = BrowserSession.created_at < started - _SESSION_SECONDS
    session.execute(delete(BrowserSession).where(BrowserSession.user_id == user.id, lapsed))
    session.add(BrowserSession(sha256=hash_secret(secret), user_id=user.id, created_at=started))
    return secret


# Built once, as every request runs it.
_SESSION_OWNER = (
    select(User)
    .join(BrowserSession)
    .where(BrowserSession.sha256 == bindparam("sha256"))
    .where(BrowserSession.created_at >= bindparam("since"), ~User.suspended)
)
_SESSION_OWNER_ID = _SESSION_OWNER.with_only_columns(User.id)


def session_owner(session: Session, secret: str) -> User | None:
    """None if the session has ended, or its user is suspended."""
    return session.scalar(_SESSION_OWNER, _session_terms(secret))


def session_owner_id(session: Session, secret: str) -> int | None:
    return session.connection().scalar(_SESSION_OWNER_ID, _session_terms(secret))


def _session_terms(secret: str) -> dict[str, object]:
    return {"sha256": hash_secret(secret), "since": time.time() - _SESSION_SECONDS}


def end_session(session: Session, secret: str) -> None:
    session.execute(delete(BrowserSession).where(BrowserSession.sha256 == hash_secret(secret)))


def tokens_of(user: User) -> Select[Token]:
    return select(Token).where(Token.user_id == user.id).order_by(Token.id.desc())


def revoke_token(session: Session, user: User, token_id: int) -> None:
    own = delete(Token).where(Token.id == token_id, Token.user_id == user.id)
    if session.scalar(own.returning(Token.id)) is None:
        raise NotFoundError(f"you have no token {token_id}")
