"""Signing up and in over the web, where the registration policy and the rate limits apply."""

import hashlib
import secrets

from ladder.accounts import accounts, throttle
from ladder.accounts.models import User
from ladder.errors import ForbiddenError
from ladder.storage.database import Database


def sign_up(database: Database, address: str, name: str, password: str, code: str) -> User:
    settings = database.settings
    if settings.registration == "closed":
        raise ForbiddenError("sign-up is closed; ask whoever runs this server for an account")
    with database.write() as session:
        throttle.spend(session, "sign_ups", address)
    wanted = settings.invite_code.get_secret_value()
    if settings.registration == "invite" and not secrets.compare_digest(
        _hash(code.strip()), _hash(wanted)
    ):
        cause = "that invite code is wrong" if code else "sign-up takes an invite code"
        raise ForbiddenError(f"{cause}; ask whoever runs this server")
    return accounts.sign_up(database, name, password)


def sign_in(database: Database, address: str, name: str, password: str) -> User:
    """Wrong passwords count for each name and address, so a stranger cannot lock a user out."""
    with database.write() as session:
        user = accounts.find_user(session, name)
        guesser = f"{user.id if user else _hash(name)} {address}"
        throttle.spend(session, "sign_ins", address)
        # Count the attempt before checking it. Otherwise parallel guesses would pass the limit.
        throttle.spend(session, "wrong_passwords", guesser)
    user = accounts.sign_in(database, name, password)
    with database.write() as session:
        throttle.reset(session, "wrong_passwords", guesser)
    if user.suspended:
        raise ForbiddenError(accounts.SUSPENDED)
    return user


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
