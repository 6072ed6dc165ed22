"""A table's games, which follow from its seed and its moves."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import bindparam, insert, select, update
from sqlalchemy.orm import Session
from sqlalchemy.orm.attributes import set_committed_value

from ladder.errors import ConflictError
from ladder.jobs.jobs import TABLES
from ladder.jobs.models import Job
from ladder.tables import positions
from ladder.tables.access import Person, own_seat, require_visible
from ladder.tables.copies import read_copy
from ladder.tables.holders import Holder, occupy
from ladder.tables.models import Seat, StoredTable
from referee.bots.moves import NotAMoveError, plain_move
from referee.errors import IllegalMoveError
from referee.game import Move
from referee.games import get_game
from referee.match import Match, PlayedGame, Results
from referee.records.record import Record

PROTOCOL = 1
"""Goes up when a page that is already open would misread the routes."""

# Every move runs these, and building a statement takes longer than running it.
_SAVE = update(StoredTable).where(StoredTable.id == bindparam("table"))
_JOB = select(Job.id).where(Job.table_id == bindparam("table"))
_NEW_JOB = insert(Job)


def terms_of(table: StoredTable) -> Match:
    return Match(
        get_game(table.game).under_rules(table.rules_version),
        len(table.seats),
        table.seed,
        1,
        table.options,
        rotated=False,
    )


class Board:
    """One game at a table. In a solitaire each seat has its own; otherwise all share one."""

    def __init__(
        self, table: StoredTable, match: Match, rotation: int, position: positions.Position
    ) -> None:
        self.match, self.rotation, self.position = match, rotation, position
        self.seats = [table.seats[place] for place in match.seating(rotation)]
        self.state, self.moves, self.tabletop = position.state, position.moves, position.tabletop

    @property
    def mover(self) -> Seat | None:
        return self.seats[self.state.seat] if self.state.asked else None

    def step(self, seat: Seat) -> int:
        return self.position.step(self.seats.index(seat))

    def seat_now(self, seat: Seat, holder: Holder) -> None:
        """Gives an open seat to the holder, from this move on."""
        steps = list(map(self.step, self.seats))
        occupy(seat, holder._replace(since=len(self.moves), steps=steps))

    def played(self) -> PlayedGame:
        return PlayedGame(0, self.rotation, self.moves[:], self.state.payoffs(), self.state.rounds)


@contextmanager
def boards_of(table: StoredTable) -> Iterator[list[Board]]:
    """Let nothing of a board outlive the block, and change it only by `position.apply`."""
    match = terms_of(table)
    taken = [positions.take(match, rotation, moves) for rotation, moves in enumerate(table.moves)]
    yield [Board(table, match, rotation, position) for rotation, position in enumerate(taken)]
    for rotation, position in enumerate(taken):
        positions.keep(match, rotation, position)


def board_at(boards: list[Board], seat: Seat) -> Board:
    return next(board for board in boards if seat in board.seats)


def require_current(board: Board, seat: Seat, protocol: int, step: int) -> None:
    if protocol != PROTOCOL:
        raise ConflictError(f"the server now speaks protocol {PROTOCOL}; reload the page")
    if board.state.asked is None:
        raise ConflictError("the game is over")
    if step != board.step(seat):
        raise ConflictError(f"the game is at step {board.step(seat)}, not {step}; look again")


def require_turn(board: Board, seat: Seat, protocol: int, step: int) -> None:
    require_current(board, seat, protocol, step)
    if board.mover is not seat:
        raise ConflictError("it is not your turn")


def make_move(
    session: Session, table_id: int, mover: Person, protocol: int, step: int, move: Any
) -> StoredTable:
    """Returns a copy of the table as the move leaves it."""
    table = require_visible(read_copy(session.connection(), table_id, lock=True), mover, table_id)
    seat = own_seat(table, mover)
    with boards_of(table) as boards:
        board = board_at(boards, seat)
        require_turn(board, seat, protocol, step)
        if board.position.apply(plain(move)):
            table.touch()
        save_boards(session, table, boards)
    return table


def review(table: StoredTable, seat: Seat, protocol: int, step: int, draft: Any) -> dict[str, Any]:
    with boards_of(table) as boards:
        board = board_at(boards, seat)
        require_current(board, seat, protocol, step)
        state = board.state.copy()
    return board.tabletop.review(state, board.seats.index(seat), plain(draft))


def plain(move: Any) -> Move:
    try:
        return plain_move(move)
    except NotAMoveError as reason:
        raise IllegalMoveError(str(reason)) from None


def save_boards(session: Session, table: StoredTable, boards: list[Board]) -> None:
    """Call this after every change.

    It answers the questions that leave a person no choice, stores the moves, and queues a job if a
    bot is to move.
    """
    for board in boards:
        while board.mover and board.mover.bot_id is None:
            if not (answers := board.tabletop.only_answers(board.state)):
                break
            board.position.apply(answers[0])
    connection, which = session.connection(), {"table": table.id}
    changes = {
        "moves": [board.moves[:] for board in boards],
        "finished": not any(board.mover for board in boards),
        "revision": table.revision,
        "changed_at": table.changed_at,
    }
    bot_is_due = any(board.mover and board.mover.bot_id for board in boards)
    if bot_is_due and not connection.scalar(_JOB, which):
        connection.execute(_NEW_JOB, {"table_id": table.id, "queue": TABLES})
        changes["error"] = None
    # Not by the session: the table may be a copy, and a flush would hold the lock twice as long.
    connection.execute(_SAVE, which | changes)
    for name, value in changes.items():
        set_committed_value(table, name, value)


def record_of(table: StoredTable) -> Record:
    if not table.finished:
        raise ConflictError(f"table {table.id} is still in play, so it has no record yet")
    with boards_of(table) as boards:
        games = [board.played() for board in boards]
    return Record(terms_of(table), names_at(table), Results(games))


def names_at(table: StoredTable) -> list[str]:
    """The players' names by seat. Equal names get a number."""
    names = [seat.name or "Empty seat" for seat in table.seats]
    return [
        f"{name} {names[: at + 1].count(name)}" if names.count(name) > 1 else name
        for at, name in enumerate(names)
    ]
