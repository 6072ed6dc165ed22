"""Who may see a match. Every route and page gets its matches through here.

A match is public, private to its participants, or sealed from everyone for the time being. The
database session carries the current user, so a route cannot forget to pass one. A session without a
user sees what a stranger sees.

A private contest's matches, even the public ones, are only for those who may see the contest. A
match that grades an entry is for the staff alone until the grades are released.
"""

from collections.abc import Iterable
from typing import Literal

from sqlalchemy import Select, select
from sqlalchemy.orm import Session, aliased

from ladder.bots.models import Bot
from ladder.contests.access import is_staff, may_read_bot, may_see_contest
from ladder.contests.models import Contest
from ladder.errors import ConflictError, NotFoundError
from ladder.matches.models import PRIVATE, PUBLIC, SEALED, STAFF_ONLY, Entry, StoredMatch
from ladder.storage.database import current_user_id


def get_match(session: Session, match_id: int) -> StoredMatch:
    match = session.get(StoredMatch, match_id)
    if match is None or not _may_know_of(session, match):
        raise NotFoundError(f"there is no match {match_id}")
    if match.visibility == SEALED:
        raise ConflictError(f"match {match_id} is sealed until the whole of its final is over")
    return match


def _may_know_of(session: Session, match: StoredMatch) -> bool:
    bots = [entry.bot for entry in match.entries]
    if not may_see_contest(session, contest := bots[0].contest):
        return False
    if match.visibility == STAFF_ONLY:
        return contest is not None and is_staff(session, contest, current_user_id(session))
    return match.visibility != PRIVATE or takes_part(session, match.requester_id, bots)


def takes_part(session: Session, requester_id: int | None, bots: Iterable[Bot]) -> bool:
    """The participants are whoever asked for the play, and whoever may read one of its bots."""
    if (user_id := current_user_id(session)) is None:
        return False
    return user_id == requester_id or any(may_read_bot(session, bot, user_id) for bot in bots)


def public_matches() -> Select[StoredMatch]:
    return select(StoredMatch).where(StoredMatch.visibility == PUBLIC)


def newest_matches(
    bot_id: int | None, only: Literal["lost", "fouled"] | None = None
) -> Select[StoredMatch]:
    """Get the bot from `get_bot` first, which refuses one of a private contest."""
    if bot_id is None:
        first = (Entry.match_id == StoredMatch.id, Entry.position == 0)
        hidden = select(Entry.position).join(Bot).join(Contest).where(*first, Contest.private)
        return public_matches().where(~hidden.exists()).order_by(StoredMatch.id.desc())
    # Walking the bot's own index backwards reads one page, however long its history is.
    own, earlier = aliased(Entry), aliased(Entry)
    sits_twice = select(earlier.position).where(
        earlier.match_id == own.match_id, earlier.bot_id == bot_id, earlier.position < own.position
    )
    if only:
        sits_twice = sits_twice.where(getattr(earlier, only))
    return (
        public_matches()
        .join(own, own.match_id == StoredMatch.id)
        .where(own.bot_id == bot_id, ~sits_twice.exists(), *([getattr(own, only)] if only else []))
        .order_by(own.match_id.desc())
    )
