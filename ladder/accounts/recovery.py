"""A forgotten password: a one-time link that sets a new one."""

import logging
import secrets

from sqlalchemy import select
from sqlalchemy.orm import Session

from ladder.accounts import mail, throttle
from ladder.accounts.accounts import ADMIN, find_user, get_user, hash_password, hash_secret
from ladder.accounts.credentials import store_password
from ladder.accounts.models import User
from ladder.errors import ForbiddenError, NotFoundError, UpstreamError
from ladder.storage.database import Database, now
from referee.errors import InputError

log = logging.getLogger(__name__)

_LINK_SECONDS = 86400
_PAUSE_SECONDS = 300
"""Between two mails to one user, so that a stranger cannot flood them or keep voiding the link."""


def new_link(session: Session, user: User, site: str) -> str:
    secret = secrets.token_urlsafe(24)
    user.reset_sha256, user.reset_expires = hash_secret(secret), now(session) + _LINK_SECONDS
    return f"{site}/password/{secret}"


def link_holder(session: Session, secret: str) -> User:
    valid = (User.reset_sha256 == hash_secret(secret), User.reset_expires > now(session))
    if (user := session.scalar(select(User).where(*valid, ~User.suspended))) is None:
        raise NotFoundError("this link is used, replaced or too old; ask for a new one")
    return user


def reset_password(database: Database, secret: str, password: str) -> User:
    with database.read() as session:
        user_id = link_holder(session, secret).id
    hashed = hash_password(password)
    with database.write() as session:
        session.get(User, user_id, with_for_update={"key_share": True})
        return store_password(session, link_holder(session, secret), hashed)


def count_request(database: Database, address: str) -> None:
    if not mail.can_mail(database.settings):
        raise InputError("this server sends no mail; ask your organiser or an admin for a link")
    with database.write() as session:
        throttle.spend(session, "sign_ins", address)


def mail_link(database: Database, name_or_address: str, site: str) -> None:
    """Run it after the answer is sent, so that its time does not show who has an account."""
    typed = name_or_address.strip().lower()
    with database.write() as session:
        named = find_user(session, name_or_address)
        same = select(User).where(User.email == typed).limit(5)
        users = [named] if named else session.scalars(same).all() if typed.isprintable() else []
        recent = now(session) + _LINK_SECONDS - _PAUSE_SECONDS
        due = [
            (user, new_link(session, user, site))
            for user in users
            if user.email and not (user.reset_sha256 and (user.reset_expires or 0) > recent)
        ]
    try:
        for user, link in due:
            _mail(database, user, link)
    except UpstreamError as error:
        log.error("a password link was not sent: %s", error)


def hand_out(database: Database, user: User, link: str) -> str | None:
    """Mails the link if it can, and otherwise returns it, to be passed on."""
    is_mailed = user.email and mail.can_mail(database.settings) and _mail(database, user, link)
    return None if is_mailed else link


def link_from_admin(session: Session, admin: User, name: str, site: str) -> tuple[User, str]:
    if ADMIN not in admin.roles:
        raise ForbiddenError("this is for admins alone")
    if ADMIN in (user := get_user(session, name)).roles:
        raise ForbiddenError("an admin's password is reset with `cardhall admin reset-password`")
    log.warning("%s made a password link for %s", admin.name, user.name)
    return user, new_link(session, user, site)


def _mail(database: Database, user: User, link: str) -> bool:
    text = (
        f"To choose a new password for the Cardhall account {user.name}, open this link within a "
        f"day:\n\n{link}\n\nIf you did not ask for it, do nothing.\n"
    )
    with mail.connected(database.settings) as send:
        return send(str(user.email), "Your Cardhall password", text)
