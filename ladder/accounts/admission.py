"""Signing up and in as strangers do: by the server's policy, and within its limits."""

import hashlib
import secrets

from ladder.accounts import accounts, throttle
from ladder.accounts.models import User
from ladder.errors import NotYoursError
from ladder.storage.database import Database


def sign_up(database: Database, address: str, name: str, password: str, code: str) -> User:
    settings = database.settings
    if settings.registration == "closed":
        raise NotYoursError("sign-up is closed; ask whoever runs this server for an account")
    with database.write() as session:
        throttle.spend(session, "sign_ups", address)
    wanted = settings.invite_code.get_secret_value()
    if settings.registration == "invite" and not secrets.compare_digest(
        _hash(code.strip()), _hash(wanted)
    ):
        cause = "that invite code is wrong" if code else "sign-up takes an invite code"
        raise NotYoursError(f"{cause}; ask whoever runs this server")
    return accounts.sign_up(database, name, password)


def sign_in(database: Database, address: str, name: str, password: str) -> User:
    """Guesses count for one name from one address, so nobody is locked out from elsewhere."""
    with database.write() as session:
        user = accounts.find_user(session, name)
        guesser = f"{user.id if user else _hash(name)} {address}"
        throttle.spend(session, "sign_ins", address)
        # Spent first and forgiven later, or guesses made all at once would all be answered.
        throttle.spend(session, "wrong_passwords", guesser)
    user = accounts.sign_in(database, name, password)
    with database.write() as session:
        throttle.forgive(session, "wrong_passwords", guesser)
    if user.suspended:
        raise NotYoursError(accounts.SUSPENDED)
    return user


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
