"""A contest until its deadline: creating it, joining it and entering a bot."""

import secrets
from typing import Any

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from ladder.accounts.accounts import ORGANISER
from ladder.accounts.models import User
from ladder.bots.bots import open_ladder
from ladder.bots.models import Bot
from ladder.contests.access import entrant_of, may_see_contest, visible_to
from ladder.contests.entries import add_upload
from ladder.contests.models import CANCELLED, OPEN, Contest, Entrant
from ladder.contests.terms import Terms, apply_terms
from ladder.errors import ConflictError, ForbiddenError, NotFoundError
from ladder.ratings.models import Ladder
from ladder.settings import Settings
from ladder.storage.database import now
from referee.bots.limits import Limits
from referee.match import new_seed


def get_contest(session: Session, contest_id: int, lock: bool = False, code: str = "") -> Contest:
    """With `lock`, the row is locked, so that no entry can arrive while the final begins.

    An outsider gets a private contest only with its invite `code`.
    """
    locking = {"key_share": True} if lock else None
    contest = session.get(Contest, contest_id, with_for_update=locking)
    if contest is None or not (
        is_same_code(code, contest.invite_code) or may_see_contest(session, contest)
    ):
        raise NotFoundError(f"there is no contest {contest_id}")
    return contest


def is_same_code(typed: str, code: str | None) -> bool:
    given = typed.strip().lower().encode(errors="replace")
    return code is not None and secrets.compare_digest(given, code.encode())


def newest_contests(user_id: int | None) -> Select[Contest]:
    return select(Contest).where(visible_to(user_id)).order_by(Contest.id.desc())


def require_organiser_role(organiser: User) -> None:
    if ORGANISER not in organiser.roles:
        raise ForbiddenError(
            "only an organiser may create a contest; whoever runs this server can make you one "
            f"with `cardhall admin grant '{organiser.name}' {ORGANISER}`"
        )


def draft_contest(session: Session, settings: Settings, organiser: User, **terms: Any) -> Contest:
    """The contest that these `Terms` would make. Nothing is stored."""
    require_organiser_role(organiser)
    contest = Contest(organiser_id=organiser.id, seed=new_seed())
    apply_terms(contest, Terms(**terms), settings, now(session))
    return contest


def create_contest(session: Session, settings: Settings, organiser: User, **terms: Any) -> Contest:
    contest = draft_contest(session, settings, organiser, **terms)
    session.add(contest)
    session.flush()
    open_ladder(session, Ladder(name=contest.ladder, game=contest.game, contest_id=contest.id))
    return contest


def notice(contest: Contest) -> str:
    """What entrants should know before they upload."""
    readers = (
        "The organiser and the staff can download the source of your entry and read its logs, at "
        "any time."
        if contest.staff_read_early
        else "After the deadline the organiser and the staff can download the source of your entry."
    )
    shown = "shown to the other entrants" if contest.private else "public"
    return (
        f"{readers} Its file's name and hash, and the records of its matches, will be {shown}. "
        "An entry that plays the final stays with the contest, even if you delete your account."
    )


def require_not_cancelled(contest: Contest) -> Contest:
    if contest.status == CANCELLED:
        raise ConflictError(f"contest {contest.id} is cancelled")
    return contest


def is_open(session: Session, contest: Contest) -> bool:
    return contest.status == OPEN and now(session) < contest.deadline


def require_open(session: Session, contest: Contest, consequence: str) -> None:
    if not is_open(session, require_not_cancelled(contest)):
        raise ConflictError(
            f"the deadline of contest {contest.id} was {contest.deadline_text}, {consequence}"
        )


def join(session: Session, contest_id: int, user: User, code: str) -> Contest:
    contest = get_contest(session, contest_id, lock=True, code=code)
    if entrant_of(session, require_not_cancelled(contest), user.id) is None:
        require_open(session, contest, "so nobody else can join without an extension")
        if contest.invite_code and not is_same_code(code, contest.invite_code):
            cause = "that invite code is wrong" if code.strip() else "joining takes an invite code"
            raise ForbiddenError(f"{cause}; ask the organiser, {contest.organiser.name}")
        session.add(Entrant(contest_id=contest.id, user=user_in(session, user)))
    return contest


def user_in(session: Session, user: User) -> User:
    """The visitor was loaded by another session."""
    return session.get_one(User, user.id)


def deadline_of(contest: Contest, entrant: Entrant | None) -> tuple[float, str]:
    """The instant and its text, with any extension."""
    if entrant and entrant.extension and entrant.extension > contest.deadline:
        return entrant.extension, str(entrant.extension_text)
    return contest.deadline, contest.deadline_text


def enter(session: Session, contest_id: int, user: User, filename: str, content: bytes) -> Bot:
    received = now(session)
    contest = require_not_cancelled(get_contest(session, contest_id, lock=True))
    entrant = entrant_of(session, contest, user.id)
    deadline, in_words = deadline_of(contest, entrant)
    is_late = contest.status != OPEN or received >= contest.deadline
    if is_late and not (deadline > contest.deadline and received < deadline):
        raise ConflictError(
            f"the deadline of contest {contest.id} was {in_words}, so this upload is not entered; "
            "any earlier entry stands, and the organiser can extend the deadline"
        )
    if entrant is None or entrant.owner is None:
        raise ForbiddenError(f"join contest {contest.id} before you enter a bot")
    bot = add_upload(session, contest, entrant.owner, filename, content)
    bot.created_at, bot.late = received, is_late
    return bot


def limits_of(bot: Bot, settings: Settings) -> Limits:
    if bot.is_house:
        return Limits()
    return Limits(**bot.contest.limits) if bot.contest else settings.limits
