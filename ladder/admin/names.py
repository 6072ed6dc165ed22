"""Takes an abusive name off the pages. Stored records keep the name that they were played under."""

from itertools import count

from sqlalchemy import select
from sqlalchemy.orm import Session

from ladder.accounts.models import HIDDEN, User
from ladder.bots.bots import lock_owner, touch_ladder, versions
from ladder.bots.models import Bot
from ladder.errors import ConflictError
from ladder.tables.models import Seat


def hide_user_name(session: Session, user: User) -> None:
    """They still sign in with the old name, and nobody else can take it."""
    lock_owner(session, user.id)
    user.name = f"{HIDDEN}{user.id}"
    own = session.scalars(select(Bot).where(Bot.owner_id == user.id)).all()
    for bot in own:
        if bot.contest_id and bot.contest and bot.ladder == bot.contest.ladder:
            bot.name = bot.folded_name = user.name  # An entry is named after its owner.
    for ladder in sorted({bot.ladder for bot in own}):
        touch_ladder(session, ladder)
    for seat in session.scalars(select(Seat).where(Seat.user_id == user.id)):
        seat.name = user.name


def hide_bot_name(session: Session, bot: Bot) -> None:
    """Renames every version. The owner can upload more under the new name."""
    if bot.is_house:
        raise ConflictError(f"bot {bot.id} is a house bot, whose name its ladder needs")
    lock_owner(session, bot.owner_id)
    touch_ladder(session, bot.ladder)
    names = (f"hidden {number}" for number in count(bot.id))
    free = next(n for n in names if not session.scalar(versions(bot.owner_id, bot.ladder, n)))
    for version in session.scalars(versions(bot.owner_id, bot.ladder, bot.name)).all():
        version.name = version.folded_name = free
