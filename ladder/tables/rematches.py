"""Another game for the same players, with the next one to start."""

from sqlalchemy.orm import Session

from ladder.bots.bots import versions
from ladder.bots.models import ACTIVE, Bot
from ladder.errors import ConflictError
from ladder.settings import Settings
from ladder.tables.access import Person, own_seat
from ladder.tables.holders import holders_of
from ladder.tables.lobby import announce, deal, find_bot
from ladder.tables.models import Seat, StoredTable
from referee.folders import anchor_of
from referee.games import get_game


def rematch(session: Session, settings: Settings, table: StoredTable, person: Person) -> int:
    """Opens the new table and returns its id, as later calls do too."""
    own_seat(table, person)
    if not table.finished:
        raise ConflictError("the game is not over yet")
    if table.rematch_id is None or session.get(StoredTable, table.rematch_id) is None:
        order = (*table.seats[1:], table.seats[0])
        seats, names = zip(*(_next_seat(session, table.game, old) for old in order), strict=True)
        again = StoredTable(game=table.game, options=table.options, listed=table.listed)
        table.rematch_id = deal(session, settings, again, table.host_id, list(seats)).id
        announce(again, f"Seated for the rematch: {', '.join(names)}.")
        table.touch()
    return table.rematch_id


def _next_seat(session: Session, game: str, old: Seat) -> tuple[Seat, str]:
    """The new seat, and who holds it in words."""
    if old.bot_id is None:
        return Seat(name=old.name, user_id=old.user_id, guest=old.guest), old.name or "a free seat"
    chosen = session.get_one(Bot, _chosen_bot(old))
    playing = versions(chosen.owner_id, chosen.ladder, chosen.name)
    if bot := session.scalar(playing.where(Bot.status == ACTIVE, ~Bot.disabled).limit(1)):
        words = bot.name if bot.is_house else f"{bot.name} (version {bot.version})"
    else:
        bot = find_bot(session, game, anchor_of(get_game(game)))
        words = f"{bot.name} (for {chosen.name}, which no longer plays)"
    return Seat(name=bot.name, bot_id=bot.id), words


def _chosen_bot(seat: Seat) -> int | None:
    """The bot that a person last put in the seat, and not a substitute for it."""
    holders = holders_of(seat)
    while len(holders) > 1 and holders[-2].ending == "failed":
        holders.pop()
    return holders[-1].bot_id
