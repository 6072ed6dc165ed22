"""Opening, joining, leaving and closing tables, and giving seats away."""

import secrets
import time
import unicodedata
from collections.abc import Mapping, Sequence

from sqlalchemy import and_, delete, func, or_, select
from sqlalchemy.orm import Session

from ladder.accounts.accounts import MAX_NAME_LENGTH
from ladder.accounts.models import HOUSE, User
from ladder.bots.bots import get_bot, lock_owner
from ladder.bots.models import ACTIVE, Bot
from ladder.errors import ConflictError, ForbiddenError, NotFoundError
from ladder.matches.matches import require_playable
from ladder.settings import Settings
from ladder.storage.database import Database
from ladder.tables.access import Person, is_in_charge, own_seat, own_tables, seat_of
from ladder.tables.holders import Holder, holders_of, occupy, vacate
from ladder.tables.models import Seat, StoredTable
from ladder.tables.play import Board, board_at, boards_of, save_boards, terms_of
from referee.errors import InputError
from referee.games import get_game
from referee.match import new_seed
from referee.wording import brief

ME, OPEN = "me", "open"
_DAY = 86_400
_NOTICES_KEPT = 10


def open_table(
    session: Session,
    settings: Settings,
    host: User,
    game: str,
    players: Sequence[str | int],
    options: Mapping[str, object],
    listed: bool = False,
) -> StoredTable:
    rules = get_game(game)
    if len(players) not in (counts := rules.bot_counts):
        raise InputError(f"{game} has {counts[0]} to {counts[-1]} seats, not {len(players)}")
    if players.count(ME) != 1:
        raise InputError(f'exactly one seat is your own, "{ME}"')
    seats = [Seat(name=host.name, user_id=host.id) if p == ME else Seat() for p in players]
    for seat, player in zip(seats, players, strict=True):
        if player not in (ME, OPEN):
            occupy(seat, as_holder(find_bot(session, game, player)))
    table = StoredTable(game=game, options=rules.read_options(options), listed=listed)
    return deal(session, settings, table, host.id, seats)


def deal(
    session: Session, settings: Settings, table: StoredTable, host_id: int, seats: list[Seat]
) -> StoredTable:
    lock_owner(session, host_id)
    table.rules_version = get_game(table.game).rules_version
    _require_room(session, settings, Person(host_id), "the host is")
    for position, seat in enumerate(seats):
        seat.position = position
    table.host_id, table.seats = host_id, seats
    table.seed, table.invitation = new_seed(), secrets.token_hex(12)
    table.moves = [[] for _ in terms_of(table).rotations()]
    table.touch()
    session.add(table)
    session.flush()
    with boards_of(table) as boards:
        save_boards(session, table, boards)
    return table


def _require_room(session: Session, settings: Settings, person: Person, subject: str) -> None:
    playing = own_tables(person).where(~StoredTable.finished).order_by(None).subquery()
    if (session.scalar(select(func.count()).select_from(playing)) or 0) >= settings.open_tables:
        raise ConflictError(
            f"the limit is {settings.open_tables} tables in play for each person, and {subject} "
            "at that many; finish, leave or close one first"
        )


def free_seat(table: StoredTable, person: Person) -> Seat:
    """Chooses a seat.

    Someone who left has seen their old seat's cards, and so may take only that.
    """
    if table.finished:
        raise ConflictError("the game at this table is over")
    former = [s for s in table.seats if person.sat_in(s) or any(map(person.sat_in, holders_of(s)))]
    for seat in former or table.seats:
        if seat.name is None:
            return seat
    if any(seat.name is None for seat in table.seats):
        raise ConflictError("your seat is taken, and as you know its cards you cannot have another")
    raise ConflictError("this table is full")


def join(
    session: Session, settings: Settings, table: StoredTable, person: Person, name: str
) -> None:
    if seat_of(table, person):
        return
    seat, name = free_seat(table, person), _checked_name(table, name)
    if person.user_id != table.host_id:
        _require_room(session, settings, person, "you are")
    holder = Holder(name, person.user_id, None if person.user_id else person.guest)
    with boards_of(table) as boards:
        board_at(boards, seat).seat_now(seat, holder)
    announce(table, f"{name} sat down.")


def _checked_name(table: StoredTable, name: str) -> str:
    name = " ".join(name.split())
    if not (0 < len(name) <= MAX_NAME_LENGTH and name.isprintable()):
        raise InputError(f"a name is 1 to {MAX_NAME_LENGTH} printable characters")
    if f"{HOUSE}:" in unicodedata.normalize("NFKC", name).casefold().replace(" ", ""):
        raise InputError(f'only house bots have "{HOUSE}:" in their names; choose another name')
    if name.casefold() in (other.name.casefold() for other in table.seats if other.name):
        raise ConflictError(f"someone at this table is already called {name}; choose another name")
    return name


def leave(session: Session, table: StoredTable, person: Person, keep: bool = False) -> None:
    """The last person to leave closes the table, or with `keep` is refused."""
    seat = own_seat(table, person)
    if table.finished:
        raise ConflictError("the game is over")
    if any(other.name and other.bot_id is None for other in table.seats if other is not seat):
        announce(table, f"{seat.name} left.")
        vacate(seat, "left")
    elif keep:
        raise ConflictError("everyone else has left, so leaving now would delete the game")
    else:
        session.delete(table)


def close(session: Session, table: StoredTable, person: Person) -> None:
    if person.user_id != table.host_id:
        raise ForbiddenError("only the host may close a table")
    session.delete(table)


def is_free_to_give(settings: Settings, table: StoredTable, board: Board, seat: Seat) -> bool:
    """Whether the seat is open, or holds up the game with an absent person or a bot that cannot
    run.
    """
    if board.mover is None or seat.name is None:
        return board.mover is not None
    is_stuck = table.error is not None if seat.bot_id else _has_waited(settings, table)
    return board.mover is seat and is_stuck


def _has_waited(settings: Settings, table: StoredTable) -> bool:
    return time.time() - table.changed_at >= settings.table_absence_seconds


def may_give_seats(settings: Settings, table: StoredTable, person: Person) -> bool:
    """Once the game has stood still, anyone seated may, since the host may be the one away."""
    is_seated = seat_of(table, person) is not None
    return is_in_charge(table, person) or (is_seated and _has_waited(settings, table))


def give_seat(
    session: Session,
    settings: Settings,
    table: StoredTable,
    person: Person,
    position: int,
    player: str | int,
) -> None:
    if not may_give_seats(settings, table, person):
        raise ForbiddenError(
            "only the host may give a seat away, until the game has been waiting for "
            f"{settings.table_absence_seconds:g} seconds"
        )
    if position >= len(table.seats):
        raise NotFoundError(f"the seats are 0 to {len(table.seats) - 1}")
    seat = table.seats[position]
    with boards_of(table) as boards:
        is_free = is_free_to_give(settings, table, board_at(boards, seat), seat)
    if person.sat_in(seat) and seat.name:
        raise ConflictError("that is your own seat; leave the table to give it up")
    if not is_free:
        raise ConflictError(
            "a seat can be given away when it is empty, or when its player has kept the game "
            f"waiting for {settings.table_absence_seconds:g} seconds"
        )
    whose = f"{seat.name}'s seat" if seat.name else "the empty seat"
    bot = None if player == OPEN else find_bot(session, table.game, player)
    vacate(seat, "replaced")
    with boards_of(table) as boards:
        if bot:
            board_at(boards, seat).seat_now(seat, as_holder(bot))
            announce(table, f"{bot.name} took {whose}.")
        else:
            table.error, giver = None, seat_of(table, person)
            announce(table, f"{giver.name if giver else 'The host'} opened {whose}.")
        save_boards(session, table, boards)


def as_holder(bot: Bot) -> Holder:
    return Holder(bot.name, bot_id=bot.id)


def find_bot(session: Session, game: str, player: str | int) -> Bot:
    """An active bot, by its id or by a house bot's name."""
    text = str(player)
    if text.isascii() and text.isdecimal() and len(text) < 16:
        bot = get_bot(session, int(text))
        require_playable(game, [bot])
        if bot.status != ACTIVE:
            raise ConflictError(f"bot {bot.id} is {bot.status}; choose an active one")
        return bot
    own = (User.folded_name == HOUSE, Bot.ladder == game, Bot.status == ACTIVE)
    house = {bot.name: bot for bot in session.scalars(select(Bot).join(Bot.owner).where(*own))}
    if text not in house:
        raise InputError(
            f'a seat is "{ME}", "{OPEN}", an active bot\'s id or one of '
            f"{', '.join(sorted(house))}, not {brief(player)}"
        )
    return house[text]


def announce(table: StoredTable, notice: str) -> None:
    table.notices = [*table.notices, notice][-_NOTICES_KEPT:]
    table.touch()


def expire(database: Database, settings: Settings) -> None:
    days = {False: settings.table_idle_days, True: settings.table_kept_days}
    stale = or_(
        *(
            and_(StoredTable.finished == over, StoredTable.changed_at < time.time() - kept * _DAY)
            for over, kept in days.items()
        )
    )
    with database.read() as session:
        if session.scalar(select(StoredTable.id).where(stale).limit(1)) is None:
            return
    with database.write() as session:
        session.execute(delete(StoredTable).where(stale))
