"""Users, passwords and tokens. Only hashes are stored."""

import hashlib
import re
import secrets
import unicodedata

from sqlalchemy import bindparam, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session
from werkzeug.security import check_password_hash, generate_password_hash

from ladder.accounts.models import HOUSE, Token, User
from ladder.errors import ConflictError, NotFoundError, NotSignedInError
from ladder.storage.database import Database
from referee.errors import InputError

ADMIN, ORGANISER = ROLES = ("admin", "organiser")
MAX_NAME_LENGTH = 40
PASSWORD_LENGTHS = range(8, 257)
SUSPENDED = "this account is suspended; ask whoever runs this server"
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def checked_name(name: str, what: str) -> str:
    """Normalises a user's or a bot's name, and checks that it can be part of a URL."""
    name = unicodedata.normalize("NFKC", name[:200]).strip()
    if len(name) > MAX_NAME_LENGTH or not re.fullmatch(r"\w([\w.-]| (?! ))*", name):
        raise InputError(
            f"{what} is 1 to {MAX_NAME_LENGTH} letters, digits, spaces, dots, hyphens or "
            "underscores, and starts with a letter or a digit"
        )
    return name


def find_user(session: Session, name: str) -> User | None:
    try:
        folded = checked_name(name, "a name").casefold()
    except InputError:
        return None
    return session.scalar(select(User).where(User.folded_name == folded))


def get_user(session: Session, name: str) -> User:
    user = find_user(session, name)
    if user is None or user.folded_name == HOUSE:
        raise NotFoundError(f"there is no user {name[:60]!r}")
    return user


def hash_password(password: str) -> str:
    if len(password) not in PASSWORD_LENGTHS or _SURROGATE.search(password):
        raise InputError(
            f"a password is {PASSWORD_LENGTHS[0]} to {PASSWORD_LENGTHS[-1]} characters"
        )
    return generate_password_hash(password)


def sign_up(database: Database, name: str, password: str) -> User:
    # Hashing is slow on purpose, so it stays outside the transaction.
    name, hashed = checked_name(name, "a user's name"), hash_password(password)
    with database.write() as session:
        return add_user(session, name, hashed)


def add_user(session: Session, name: str, password_hash: str | None) -> User:
    name = checked_name(name, "a user's name")
    if name.casefold() == HOUSE:
        raise ConflictError(f"the name {name} is kept for the house bots")
    session.add(user := User(name=name, folded_name=name.casefold(), password_hash=password_hash))
    try:
        session.flush()
    except IntegrityError:
        raise ConflictError(f"the name {name} is taken") from None
    return user


def sign_in(database: Database, name: str, password: str) -> User:
    with database.read() as session:
        user = find_user(session, name)
    hashed = user and not _SURROGATE.search(password) and user.password_hash
    if not (user and hashed and check_password_hash(hashed, password)):
        raise NotSignedInError("the name or the password is wrong")
    return user


def set_role(database: Database, name: str, role: str, held: bool) -> User:
    with database.write() as session:
        if (user := find_user(session, name)) is None:
            raise NotFoundError(f"there is no user {name[:60]!r}; they must sign up first")
        user.roles = sorted({*user.roles, role} if held else {*user.roles} - {role})
    return user


def issue_token(database: Database, user: User, label: str = "") -> str:
    if not (label.isprintable() and len(label) <= MAX_NAME_LENGTH):
        raise InputError(f"a token's label is at most {MAX_NAME_LENGTH} printable characters")
    token = f"ch_{secrets.token_urlsafe(32)}"
    with database.write() as session:
        session.add(Token(user_id=user.id, sha256=hash_secret(token), label=label))
    return token


# Built once, as every request runs it.
_TOKEN_OWNER = select(User).join(Token).where(Token.sha256 == bindparam("sha256"))


def token_owner(session: Session, token: str) -> User | None:
    return session.scalar(_TOKEN_OWNER, {"sha256": hash_secret(token)})


def hash_secret(secret: str) -> str:
    # Our secrets are long and random, so a fast hash is enough.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
