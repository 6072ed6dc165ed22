"""Changing a password, and listing and revoking tokens."""

import hashlib

from sqlalchemy import Select, delete, select
from sqlalchemy.orm import Session

from ladder.accounts.accounts import hash_password
from ladder.accounts.models import Token, User
from ladder.errors import NotFoundError
from ladder.storage.database import Database


def set_password(database: Database, user_id: int, password: str) -> User:
    """Also revokes every token and signs out every browser."""
    hashed = hash_password(password)
    with database.write() as session:
        user = session.get_one(User, user_id)
        user.password_hash = hashed
        session.execute(delete(Token).where(Token.user_id == user_id))
    return user


def password_fingerprint(user: User) -> str:
    """The sign-in cookie holds this value, so a change of password makes the cookie invalid."""
    return hashlib.sha256(f"cookie {user.password_hash}".encode()).hexdigest()[:32]


def tokens_of(user: User) -> Select[Token]:
    return select(Token).where(Token.user_id == user.id).order_by(Token.id.desc())


def revoke_token(session: Session, user: User, token_id: int) -> None:
    own = delete(Token).where(Token.id == token_id, Token.user_id == user.id)
    if session.scalar(own.returning(Token.id)) is None:
        raise NotFoundError(f"you have no token {token_id}")
