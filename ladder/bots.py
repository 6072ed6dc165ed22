"""A bot's life: uploaded, checked, active, retired."""

import hashlib
import re
import unicodedata

from sqlalchemy import Select, func, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from ladder.accounts import MAX_NAME_LENGTH, checked_name, find_user
from ladder.database import Database
from ladder.errors import ConflictError, NotFoundError, TooLargeError
from ladder.jobs import CHECKS
from ladder.limits import size_in_words
from ladder.models import ACTIVE, CHECKING, HOUSE, RETIRED, Bot, Job, Ladder, Upload, User
from ladder.settings import Settings
from ladder.unpack import safe_filename
from referee.bots.program import HOUSE_BOTS, house_program
from referee.games import NAMES, get_game

ANCHOR = "house:greedy"


def get_bot(session: Session, bot_id: int) -> Bot:
    if (bot := session.get(Bot, bot_id)) is None:
        raise NotFoundError(f"there is no bot {bot_id}")
    return bot


def versions(owner_id: int, game: str, name: str) -> Select[Bot]:
    """Newest first."""
    same = (Bot.owner_id == owner_id, Bot.game == game, Bot.name == name)
    return select(Bot).where(*same).order_by(Bot.version.desc())


def accept_upload(
    session: Session,
    settings: Settings,
    owner: User,
    game: str,
    name: str,
    filename: str,
    content: bytes,
) -> Bot:
    """Store a new version and queue its check. The file is not opened here."""
    get_game(game)
    filename = safe_filename(filename)
    name = checked_name(name or _name_from(filename), "a bot's name")
    if len(content) > settings.limits.upload_bytes:
        limit = size_in_words(settings.limits.upload_bytes)
        raise TooLargeError(f"{filename} is larger than the limit of {limit}")
    lock_owner(session, owner.id)
    playing = (Bot.owner_id == owner.id, Bot.game == game, Bot.status.in_([CHECKING, ACTIVE]))
    names = sorted(session.scalars(select(Bot.name).where(*playing).distinct()))
    if name not in names and len(names) >= settings.active_bots:
        raise ConflictError(
            f"the limit is {settings.active_bots} active bots an owner a game, and you have "
            f"{', '.join(names)}; upload a new version under one of those names, or retire one"
        )
    bot = _add_version(session, owner, game, name, filename, content)
    session.add(Job(bot_id=bot.id, queue=CHECKS))
    return bot


def _name_from(filename: str) -> str:
    """
    >>> _name_from("my bot (2).py")
    'my bot 2'
    """
    stem = unicodedata.normalize("NFKC", filename.rpartition(".")[0] or filename)
    return " ".join(re.findall(r"\w[\w.-]*", stem))[:MAX_NAME_LENGTH] or "bot"


def activate(session: Session, bot: Bot) -> None:
    """Put a version in the place of the one before, unless a newer one got there first."""
    lock_owner(session, bot.owner_id)
    touch_ladder(session, bot.game)
    bot.status = ACTIVE
    others = versions(bot.owner_id, bot.game, bot.name).where(Bot.id != bot.id)
    for other in session.scalars(others.where(Bot.status.in_([ACTIVE, RETIRED]))):
        (bot if other.version > bot.version else other).status = RETIRED


def retire(session: Session, bot: Bot) -> None:
    if bot.status not in (ACTIVE, RETIRED):
        raise ConflictError(f"bot {bot.id} is {bot.status}; only an active bot can be retired")
    touch_ladder(session, bot.game)
    bot.status = RETIRED


def resume(session: Session, bot: Bot) -> None:
    if bot.status != ACTIVE or not bot.pause_reason:
        raise ConflictError(f"bot {bot.id} is {bot.status} and not paused, so it cannot be resumed")
    touch_ladder(session, bot.game)
    bot.pause_reason, bot.fouling_streak = None, 0


def touch_ladder(session: Session, game: str) -> None:
    """Ask for a new fit. This also makes the writers of one ladder take turns."""
    session.execute(update(Ladder).where(Ladder.game == game).values(revision=Ladder.revision + 1))


def seat_house_bots(database: Database) -> None:
    """Open each game's ladder. A house bot whose source has changed becomes a new version."""
    try:
        with database.write() as session:
            _seat_house_bots(session)
    except IntegrityError:  # Another process that is starting did the same.
        with database.write() as session:
            _seat_house_bots(session)


def _seat_house_bots(session: Session) -> None:
    house = find_user(session, HOUSE) or User(name=HOUSE, folded_name=HOUSE)
    session.add(house)
    session.flush()
    for game in map(get_game, NAMES):
        if session.get(Ladder, game.name) is None:
            session.add(Ladder(game=game.name))
        for name in HOUSE_BOTS:
            ((filename, content),) = house_program(game, name).files.items()
            newest = session.scalar(versions(house.id, game.name, f"house:{name}").limit(1))
            if newest is None or newest.sha256 != hashlib.sha256(content).hexdigest():
                bot = _add_version(session, house, game.name, f"house:{name}", filename, content)
                activate(session, bot)


def _add_version(
    session: Session, owner: User, game: str, name: str, filename: str, content: bytes
) -> Bot:
    newest = versions(owner.id, game, name).with_only_columns(func.max(Bot.version)).order_by(None)
    bot = Bot(
        owner_id=owner.id,
        game=game,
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
    """Changes to one owner's bots take turns. SQLite's writers do so anyway."""
    session.execute(select(User.id).where(User.id == owner_id).with_for_update(key_share=True))
