"""Which upload stands for each entrant or team, and which ones play the final."""

from sqlalchemy import ColumnElement, Select, func, select
from sqlalchemy.orm import Session

from ladder.accounts.models import User
from ladder.bots.bots import queue_upload, touch_ladder
from ladder.bots.models import ACTIVE, RETIRED, Bot
from ladder.contests.models import Contest, Entrant
from ladder.ratings.models import Ladder
from referee.bots.limits import Limits

_PASSED = Bot.status.in_([ACTIVE, RETIRED])


def uploads_of(contest: Contest, owner_id: int | None) -> Select[Bot]:
    """Newest first."""
    own = select(Bot).where(Bot.ladder == contest.ladder, Bot.owner_id == owner_id)
    return own.order_by(Bot.id.desc())


def newest_uploads(
    session: Session, contest: Contest, *conditions: ColumnElement[bool]
) -> dict[int, Bot]:
    """Each present entrant's or team's last upload that meets the conditions, by its owner."""
    owners = select(func.coalesce(Entrant.team_id, Entrant.user_id))
    ours = Bot.owner_id.in_(owners.where(Entrant.contest_id == contest.id))
    newest = select(func.max(Bot.id)).where(Bot.ladder == contest.ladder, ours, *conditions)
    found = session.scalars(select(Bot).where(Bot.id.in_(newest.group_by(Bot.owner_id))))
    return {bot.owner_id: bot for bot in found}


def standing_entries(session: Session, contest: Contest) -> dict[int, Bot]:
    """Each owner's last upload to have passed its check, late or not."""
    frozen = set(contest.finalist_ids)
    return {
        owner: bot
        for owner, bot in newest_uploads(session, contest, _PASSED).items()
        if not bot.disabled or bot.late or bot.id in frozen
    }


def final_entries(session: Session, contest: Contest) -> list[Bot]:
    """In the order of their names. Once the final has begun, nothing changes them."""
    if contest.finalist_ids:
        frozen = session.scalars(select(Bot).where(Bot.id.in_(contest.finalist_ids)))
        return sorted(frozen, key=lambda bot: bot.name)
    on_time = newest_uploads(session, contest, _PASSED, ~Bot.late).values()
    return sorted((bot for bot in on_time if not bot.disabled), key=lambda bot: bot.name)


def add_upload(
    session: Session, contest: Contest, owner: User, filename: str, content: bytes
) -> Bot:
    """An entry is named after its owner, so each upload is a new version of the same bot."""
    ladder, limits = session.get_one(Ladder, contest.ladder), Limits(**contest.limits)
    name = _entry_name(session, contest, owner)
    return queue_upload(session, limits, owner, ladder, name, filename, content)


def _entry_name(session: Session, contest: Contest, owner: User) -> str:
    """A team and a user may have the same name, but two entries may not."""
    if earlier := session.scalar(uploads_of(contest, owner.id).limit(1)):
        return earlier.name
    names = session.scalars(select(Bot.name).where(Bot.ladder == contest.ladder).distinct())
    taken, name, number = {name.casefold() for name in names}, owner.name, 1
    while name.casefold() in taken:
        number += 1
        name = f"{owner.name} ({number})"
    return name


def update_practice(session: Session, contest: Contest) -> None:
    """After people have moved or left, keeps just the entries that stand on the practice ladder."""
    touch_ladder(session, contest.ladder)
    standing = [bot for bot in standing_entries(session, contest).values() if not bot.disabled]
    active = select(Bot).where(Bot.ladder == contest.ladder, Bot.status == ACTIVE)
    for bot in {*session.scalars(active), *standing}:
        bot.status = ACTIVE if bot.is_house or bot in standing else RETIRED
