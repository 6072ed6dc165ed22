"""Takes a bot from its upload through its check to being active, and later retired."""

import hashlib
import re
import time
import unicodedata

from sqlalchemy import Select, case, func, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from ladder.accounts.accounts import MAX_NAME_LENGTH, checked_name, find_user
from ladder.accounts.models import HOUSE, User
from ladder.accounts.throttle import spend
from ladder.bots.fingerprints import fingerprint
from ladder.bots.models import ACTIVE, CHECKING, RETIRED, Bot, Upload
from ladder.contests.access import may_see_bot
from ladder.contests.models import OPEN, Contest
from ladder.errors import ConflictError, NotFoundError, TooLargeError
from ladder.jobs.jobs import CHECKS
from ladder.jobs.models import Job
from ladder.jobs.shares import USER, share_of
from ladder.ratings.models import Ladder
from ladder.settings import Settings
from ladder.storage.database import Database
from referee.bots.limits import Limits, size_in_words
from referee.bots.program import house_program
from referee.bots.uploads import safe_filename
from referee.folders import house_bots
from referee.games import game_names, get_game


def get_bot(session: Session, bot_id: int) -> Bot:
    if (bot := session.get(Bot, bot_id)) is None or not may_see_bot(session, bot):
        raise NotFoundError(f"there is no bot {bot_id}")
    return bot


def versions(owner_id: int, ladder: str, name: str) -> Select[Bot]:
    """Newest first."""
    same = (Bot.owner_id == owner_id, Bot.ladder == ladder, Bot.name == name)
    return select(Bot).where(*same).order_by(Bot.version.desc())


def playing_version(session: Session, owner_id: int, ladder: str, name: str) -> Bot | None:
    """If none is playing, the last that did, and else the newest."""
    order = case({ACTIVE: 0, RETIRED: 1}, value=Bot.status, else_=2), Bot.version.desc()
    return session.scalar(versions(owner_id, ladder, name).order_by(None).order_by(*order).limit(1))


def accept_upload(
    session: Session,
    settings: Settings,
    owner: User,
    game: str,
    name: str,
    filename: str,
    content: bytes,
) -> Bot:
    """Accepts an upload for a game's public ladder."""
    get_game(game)
    name = checked_name(name or name_from(safe_filename(filename)), "a bot's name")
    lock_owner(session, owner.id)
    playing = (Bot.owner_id == owner.id, Bot.ladder == game, Bot.status.in_([CHECKING, ACTIVE]))
    names = sorted(session.scalars(select(Bot.name).where(*playing).distinct()))
    if name not in names and len(names) >= settings.active_bots:
        raise ConflictError(
            f"the limit is {settings.active_bots} active bots an owner a game, and you have "
            f"{', '.join(names)}; upload a new version under one of those names, or retire one"
        )
    ladder = session.get_one(Ladder, game)
    return queue_upload(session, settings.limits, owner, ladder, name, filename, content)


def queue_upload(
    session: Session,
    limits: Limits,
    owner: User,
    ladder: Ladder,
    name: str,
    filename: str,
    content: bytes,
) -> Bot:
    """Store a new version and queue its check. The file is not opened here."""
    filename = safe_filename(filename)
    check_upload_size(filename, content, limits)
    _refuse_if_disabled(session, owner, content)
    spend(session, "uploads", owner.id)
    spend(session, "stored_bytes", owner.id, len(content))
    bot = _add_version(session, owner, ladder, name, filename, content)
    session.add(Job(bot_id=bot.id, queue=CHECKS, share=share_of(USER, owner.id)))
    session.flush()
    # The versions that it supersedes are checked after it, in case it is rejected.
    earlier = versions(owner.id, ladder.name, name).with_only_columns(Bot.id).order_by(None)
    superseded = Job.bot_id.in_(earlier.where(Bot.id != bot.id)) & Job.held_until.is_(None)
    session.execute(update(Job).where(superseded).values(waiting_since=time.time()))
    return bot


def check_upload_size(filename: str, content: bytes, limits: Limits) -> None:
    if len(content) > limits.upload_bytes:
        limit = size_in_words(limits.upload_bytes)
        raise TooLargeError(f"{filename} is larger than the limit of {limit}")


def _refuse_if_disabled(session: Session, owner: User, content: bytes) -> None:
    same = (Bot.owner_id == owner.id, Bot.sha256 == hashlib.sha256(content).hexdigest())
    if bot_id := session.scalar(select(Bot.id).where(*same, Bot.disabled).limit(1)):
        raise ConflictError(f"an admin disabled this file as bot {bot_id}, so it cannot come back")


def name_from(filename: str) -> str:
    """
    >>> name_from("my bot (2).py")
    'my bot 2'
    """
    stem = unicodedata.normalize(
        "NFKC", filename.rpartition(".")[0].removesuffix(".tar") or filename
    )
    return " ".join(re.findall(r"\w[\w.-]*", stem))[:MAX_NAME_LENGTH] or "bot"


def activate(session: Session, bot: Bot) -> None:
    """Makes this version the active one, unless a newer version passed its check first."""
    lock_owner(session, bot.owner_id)
    touch_ladder(session, bot.ladder)
    bot.status = ACTIVE
    others = versions(bot.owner_id, bot.ladder, bot.name).where(Bot.id != bot.id)
    for other in session.scalars(others.where(Bot.status.in_([ACTIVE, RETIRED]))):
        (bot if other.version > bot.version else other).status = RETIRED


def retire(session: Session, bot: Bot) -> None:
    if bot.contest_id:
        raise ConflictError(f"bot {bot.id} is a contest's entry, which only a later one replaces")
    if bot.status not in (ACTIVE, RETIRED):
        raise ConflictError(f"bot {bot.id} is {bot.status}; only an active bot can be retired")
    touch_ladder(session, bot.ladder)
    bot.status = RETIRED


def resume(session: Session, bot: Bot) -> None:
    if bot.status != ACTIVE or not bot.pause_reason:
        raise ConflictError(f"bot {bot.id} is {bot.status} and not paused, so it cannot be resumed")
    touch_ladder(session, bot.ladder)
    bot.pause_reason, bot.fouling_streak = None, 0


def touch_ladder(session: Session, name: str) -> None:
    """Marks the ladder's ratings as out of date, and locks its row against other writers."""
    session.execute(update(Ladder).where(Ladder.name == name).values(revision=Ladder.revision + 1))


def add_house_bots(database: Database) -> None:
    """Open each game's ladder. A house bot whose code has changed becomes a new version."""
    try:
        with database.write() as session:
            _add_house_bots(session)
    except IntegrityError:  # Another process that is starting did the same.
        with database.write() as session:
            _add_house_bots(session)


def _add_house_bots(session: Session) -> None:
    if find_user(session, HOUSE) is None:
        session.add(User(name=HOUSE, folded_name=HOUSE))
    games = game_names()
    for game in games:
        open_ladder(session, session.get(Ladder, game) or Ladder(name=game, game=game))
    practising = select(Ladder).join(Contest).where(Contest.status == OPEN, Ladder.game.in_(games))
    for ladder in session.scalars(practising).all():
        open_ladder(session, ladder)


def open_ladder(session: Session, ladder: Ladder) -> None:
    """Each ladder has house bots of its own, so that no result on one touches another."""
    session.add(ladder)
    house = session.scalars(select(User).where(User.folded_name == HOUSE)).one()
    for name in house_bots(get_game(ladder.game)):
        ((filename, content),) = house_program(get_game(ladder.game), name).files.items()
        newest = session.scalar(versions(house.id, ladder.name, f"house:{name}").limit(1))
        if newest is None or not _plays_alike(newest, content):
            newest = _add_version(session, house, ladder, f"house:{name}", filename, content)
            activate(session, newest)
        elif newest.sha256 != (sha256 := hashlib.sha256(content).hexdigest()):
            # The code is the same, but the old file may import it from where it no longer is.
            newest.sha256, newest.upload.content = sha256, content
        newest.fingerprint = fingerprint(content)


def _plays_alike(stored: Bot, content: bytes) -> bool:
    if stored.fingerprint:
        return stored.fingerprint == fingerprint(content)
    # A version from before fingerprints were stored is judged by its own file alone. A new file
    # may name, by its hash, an old one whose ratings still hold.
    is_named = stored.sha256.encode() in content
    return is_named or fingerprint(stored.upload.content) == fingerprint(content)


def _add_version(
    session: Session, owner: User, ladder: Ladder, name: str, filename: str, content: bytes
) -> Bot:
    earlier = versions(owner.id, ladder.name, name).order_by(None)
    newest = earlier.with_only_columns(func.max(Bot.version))
    bot = Bot(
        owner_id=owner.id,
        game=ladder.game,
        ladder=ladder.name,
        contest_id=ladder.contest_id,
        name=name,
        version=(session.scalar(newest) or 0) + 1,
        status=CHECKING,
        filename=filename,
        sha256=hashlib.sha256(content).hexdigest(),
        upload=Upload(content=content),
    )
    session.add(bot)
    session.flush()
    return bot


def lock_owner(session: Session, owner_id: int) -> None:
    """Locks the owner's row, so that only one transaction at a time changes their bots."""
    session.execute(select(User.id).where(User.id == owner_id).with_for_update(key_share=True))
