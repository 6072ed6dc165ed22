"""A contest until its deadline: creating it, joining it and entering a bot."""

import secrets
from collections.abc import Mapping
from dataclasses import asdict

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from ladder.accounts.accounts import ORGANISER
from ladder.accounts.models import User
from ladder.bots.bots import open_ladder, queue_upload
from ladder.bots.models import ACTIVE, Bot
from ladder.contests.models import OPEN, SHORT, Contest, Entrant
from ladder.contests.schedule import final_match
from ladder.contests.terms import read_deadline, read_limits
from ladder.errors import ConflictError, ForbiddenError, NotFoundError
from ladder.ratings.models import Ladder
from ladder.settings import Settings
from ladder.storage.database import now
from referee.bots.limits import Limits, size_in_words
from referee.errors import InputError
from referee.games import get_game
from referee.match import new_seed

DEFAULT_DEALS = 100
SOURCE_NOTICE = (
    "After the deadline the organiser can download the source of your entry. Its file's name and "
    "hash, and the records of its matches, will be public."
)
_LONGEST_NAME = 80


def get_contest(session: Session, contest_id: int, lock: bool = False) -> Contest:
    """With `lock`, the row is locked, so that no entry can arrive while the final begins."""
    locking = {"key_share": True} if lock else None
    contest = session.get(Contest, contest_id, with_for_update=locking)
    if contest is None:
        raise NotFoundError(f"there is no contest {contest_id}")
    return contest


def newest_contests() -> Select[Contest]:
    return select(Contest).order_by(Contest.id.desc())


def create_contest(
    session: Session,
    settings: Settings,
    organiser: User,
    *,
    name: str,
    game: str,
    deadline: str,
    invite_only: bool,
    deals: int,
    seats: int | None,
    options: Mapping[str, int],
    limits: Mapping[str, float],
) -> Contest:
    if ORGANISER not in organiser.roles:
        raise ForbiddenError(
            "only an organiser may create a contest; whoever runs this server can make you one "
            f"with `cardhall admin grant '{organiser.name}' {ORGANISER}`"
        )
    if not (0 < len(name := name.strip()) <= _LONGEST_NAME and name.isprintable()):
        raise InputError(f"a contest's name is 1 to {_LONGEST_NAME} printable characters")
    if not 2 <= deals <= settings.challenge_deals:
        raise InputError(
            f"a final's match has 2 to {settings.challenge_deals:,} deals, not {deals:,}"
        )
    rules, seed = get_game(game), new_seed()
    if (seats := rules.ladder_bots if seats is None else seats) < 2:
        raise InputError(f"a contest's table has at least 2 seats, not {seats}")
    allowed = read_limits(limits, settings.limits)
    if allowed.upload_bytes > settings.limits.upload_bytes:
        most = size_in_words(settings.limits.upload_bytes)
        raise InputError(f"the limit upload_bytes cannot be above this server's own, {most}")
    contest = Contest(
        name=name,
        organiser_id=organiser.id,
        game=game,
        options=dict(final_match(rules, seats, seed, deals, options).options),
        limits=asdict(allowed),
        seats=seats,
        deals=deals,
        seed=seed,
        invite_code=secrets.token_hex(8) if invite_only else None,
    )
    _set_deadline(session, contest, deadline)
    session.add(contest)
    session.flush()
    open_ladder(session, Ladder(name=contest.ladder, game=game, contest_id=contest.id))
    return contest


def require_organiser(contest: Contest, user: User) -> Contest:
    if user.id != contest.organiser_id:
        raise ForbiddenError(f"only the organiser of contest {contest.id} may do that")
    return contest


def extend(session: Session, contest_id: int, user: User, deadline: str) -> Contest:
    """Moves the deadline later. This also reopens a contest that closed with too few entries."""
    contest = require_organiser(get_contest(session, contest_id, lock=True), user)
    if contest.status not in (OPEN, SHORT):
        raise ConflictError(f"the final of contest {contest.id} has begun, so its deadline stands")
    before, in_words = contest.deadline, contest.deadline_text
    _set_deadline(session, contest, deadline)
    if contest.deadline < before:
        raise InputError(f"entrants count on the deadline {in_words}, so it can only move later")
    contest.status = OPEN
    return contest


def _set_deadline(session: Session, contest: Contest, text: str) -> None:
    deadline = read_deadline(text, now(session))
    contest.deadline, contest.deadline_text = deadline.timestamp(), deadline.isoformat()


def has_joined(session: Session, contest: Contest, user: User) -> bool:
    return session.get(Entrant, (contest.id, user.id)) is not None


def join(session: Session, contest_id: int, user: User, code: str) -> Contest:
    contest = _open_contest(session, contest_id, now(session), "so nobody else can join")
    if not has_joined(session, contest, user):
        given = code.strip().lower().encode(errors="replace")
        if contest.invite_code and not secrets.compare_digest(given, contest.invite_code.encode()):
            cause = "that invite code is wrong" if given else "joining takes an invite code"
            raise ForbiddenError(f"{cause}; ask the organiser, {contest.organiser.name}")
        session.add(Entrant(contest_id=contest.id, user_id=user.id))
    return contest


def enter(session: Session, contest_id: int, user: User, filename: str, content: bytes) -> Bot:
    """An entry is named after its entrant, so each upload is a new version of the same bot."""
    received = now(session)
    late = "so this upload is not entered; any earlier entry stands"
    contest = _open_contest(session, contest_id, received, late)
    if not has_joined(session, contest, user):
        raise ForbiddenError(f"join contest {contest.id} before you enter a bot")
    ladder, limits = session.get_one(Ladder, contest.ladder), Limits(**contest.limits)
    bot = queue_upload(session, limits, user, ladder, user.name, filename, content)
    bot.created_at = received
    return bot


def _open_contest(session: Session, contest_id: int, moment: float, consequence: str) -> Contest:
    contest = get_contest(session, contest_id, lock=True)
    if contest.status != OPEN or moment >= contest.deadline:
        raise ConflictError(
            f"the deadline of contest {contest.id} was {contest.deadline_text}, {consequence}"
        )
    return contest


def entries(session: Session, contest: Contest) -> list[Bot]:
    """Each entrant's last upload to have passed its check, in the order of their names."""
    active = session.scalars(select(Bot).where(Bot.ladder == contest.ladder, Bot.status == ACTIVE))
    return sorted((bot for bot in active if not bot.is_house), key=lambda bot: bot.name)


def limits_of(bot: Bot, settings: Settings) -> Limits:
    if bot.is_house:
        return Limits()
    return Limits(**bot.contest.limits) if bot.contest else settings.limits
