"""The one-time links with which students claim their places, and reset their passwords."""

import secrets
import time
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from ladder.accounts import mail, recovery
from ladder.accounts.accounts import add_user, hash_password, hash_secret
from ladder.accounts.models import User
from ladder.contests import teams
from ladder.contests.access import entrant_of
from ladder.contests.contests import is_open, notice, require_not_cancelled, user_in
from ladder.contests.entrants import everyone, find
from ladder.contests.models import Contest, Entrant, Staff
from ladder.contests.organising import own_contest
from ladder.errors import ConflictError, ForbiddenError, NotFoundError
from ladder.storage.database import Database, now

_LINK_DAYS = 60
_MAILING_SECONDS = 20
"""One request mails for this long, so that it ends before a proxy gives up on it."""


class Issued(NamedTuple):
    mailed: int
    links: list[tuple[Entrant, str]]
    """Those that were not mailed, for the organiser to pass on."""
    remaining: int


def has_link(entrant: Entrant, current_time: float) -> bool:
    return entrant.link_sha256 is not None and (entrant.link_expires or 0) > current_time


def issue_links(
    database: Database, contest_id: int, user: User, site: str, name: str = "", again: bool = False
) -> Issued:
    """For each student who has not joined and has no link. With `again` or a name, it replaces
    their earlier link.
    """
    with database.write() as session:
        contest, current_time = own_contest(session, contest_id, user), now(session)
        people = find(session, contest, name) if name else everyone(session, contest)
        due = [each for each in people if each.user_id is None]
        due = [each for each in due if name or again or not has_link(each, current_time)]
        for each in due:
            each.link_sha256 = None
    secret, mailed = {each: secrets.token_urlsafe(24) for each in due}, 0
    by_mail = [each for each in due if each.email and mail.can_mail(database.settings)]
    by_hand = [each for each in due if each not in by_mail]
    if by_mail:
        stop = time.monotonic() + _MAILING_SECONDS
        with mail.connected(database.settings) as send:
            while by_mail and time.monotonic() < stop:
                each = by_mail.pop(0)
                text = _invitation(contest, f"{site}/claim/{secret[each]}")
                if send(str(each.email), f"Your place in {contest.name}", text):
                    _store(database, {each: secret[each]}, is_mailed=True)
                    mailed += 1
                else:
                    by_hand.append(each)
    _store(database, {each: secret[each] for each in by_hand}, is_mailed=False)
    return Issued(
        mailed, [(each, f"{site}/claim/{secret[each]}") for each in by_hand], len(by_mail)
    )


def _store(database: Database, secret: dict[Entrant, str], is_mailed: bool) -> None:
    with database.write() as session:
        expires = now(session) + _LINK_DAYS * 86400
        for each in secret:
            entrant = session.get(Entrant, each.id)
            if entrant and entrant.email == each.email:
                entrant.link_sha256, entrant.link_expires = hash_secret(secret[each]), expires
                entrant.link_mailed = is_mailed


def _invitation(contest: Contest, link: str) -> str:
    return (
        f"{contest.organiser.name} has put you on the roster of {contest.name}, a {contest.game} "
        f"contest with the deadline {contest.deadline_text}.\n\nOpen this link to make an account "
        f"or attach your own. It works once, within {_LINK_DAYS} days:\n\n{link}\n\n"
        f"{notice(contest)}\n"
    )


def invited(session: Session, secret: str, lock: bool = False) -> tuple[Contest, Entrant]:
    unused = (Entrant.link_sha256 == hash_secret(secret), Entrant.user_id.is_(None))
    query = select(Entrant).where(*unused, Entrant.link_expires > now(session))
    if lock:
        place = Contest.id.in_(query.with_only_columns(Entrant.contest_id))
        session.execute(select(Contest.id).where(place).with_for_update(key_share=True))
    if (entrant := session.scalar(query)) is None:
        raise NotFoundError("this link is used, replaced or too old; ask the organiser for another")
    return require_not_cancelled(session.get_one(Contest, entrant.contest_id)), entrant


def claim_with_new_account(
    database: Database, secret: str, name: str, password: str
) -> tuple[Contest, User]:
    """The link stands in for an invite code, so this works while sign-up is closed."""
    with database.read() as session:
        invited(session, secret)
    hashed = hash_password(password)
    with database.write() as session:
        contest, entrant = invited(session, secret, lock=True)
        user = add_user(session, name, hashed)
        user.email, entrant.made_account = _proved_address(entrant), True
        attach(session, contest, entrant, user)
    return contest, user


def claim(session: Session, secret: str, user: User, keep_address: bool) -> Contest:
    """The address can reset the password, so it joins an existing account only if asked."""
    (contest, entrant), user = invited(session, secret, lock=True), user_in(session, user)
    attach(session, contest, entrant, user)
    if keep_address:
        user.email = _proved_address(entrant) or user.email
    return contest


def _proved_address(entrant: Entrant) -> str | None:
    return entrant.email.lower() if entrant.email and entrant.link_mailed else None


def attach(session: Session, contest: Contest, entrant: Entrant, user: User) -> None:
    """If the user had joined by themselves, their entry, team and extension carry over."""
    team, earlier = entrant.team, entrant_of(session, contest, user.id)
    if earlier and earlier.on_roster:
        raise ConflictError(f"the account {user.name} has another place on this roster already")
    if earlier:
        if not (team and is_open(session, contest)):
            team = earlier.team
        if (earlier.extension or 0) > (entrant.extension or 0):
            entrant.extension, entrant.extension_text = earlier.extension, earlier.extension_text
        if earlier.override_points is not None:
            entrant.override_points = earlier.override_points
            entrant.override_note = earlier.override_note
        entrant.team = earlier.team
        session.delete(earlier)
        session.flush()
    entrant.user, entrant.link_sha256 = user, None
    session.flush()
    if earlier:
        teams.move(session, contest, {entrant: team})


def password_link(
    session: Session, contest_id: int, organiser: User, name: str, site: str
) -> tuple[User, str]:
    """Whoever holds the link can take the account, so it must reach no further than the organiser
    does already.
    """
    entrant, *others = find(session, own_contest(session, contest_id, organiser), name)
    if others or (user := entrant.user) is None:
        raise ConflictError(f"{name[:60]!r} is a team, or a student who has no account yet")
    foreign = select(Contest.id).join(Entrant).where(Contest.organiser_id != organiser.id)
    elsewhere = (
        foreign.where(Entrant.user_id == user.id),
        select(Staff.contest_id).where(Staff.user_id == user.id),
        select(Contest.id).where(Contest.organiser_id == user.id),
    )
    is_theirs = entrant.made_account and not (user.roles or any(map(session.scalar, elsewhere)))
    if not is_theirs:
        raise ForbiddenError(
            f"the account {user.name} was not made by this roster, or has a part in someone "
            "else's contest; an admin can make its link"
        )
    return user, recovery.new_link(session, user, site)
