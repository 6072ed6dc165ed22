"""A table's games, rebuilt from the seed and the moves whenever they are needed."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from ladder.errors import ConflictError
from ladder.jobs.jobs import TABLES
from ladder.jobs.models import Job
from ladder.tables.models import Seat, StoredTable
from referee.bots.moves import NotAMoveError, plain_move
from referee.errors import IllegalMoveError
from referee.game import Move, State
from referee.games import get_game
from referee.match import Match, PlayedGame, Results
from referee.records.record import Record
from referee.records.replay import positions
from referee.tabletop import tabletop

PROTOCOL = 1
"""Goes up when a page that is already open would misread the routes."""


def terms_of(table: StoredTable) -> Match:
    return Match(
        get_game(table.game).under_rules(table.rules_version),
        len(table.seats),
        table.seed,
        1,
        table.options,
        rotated=False,
    )


class Moment(NamedTuple):
    step: int
    state: State
    """One object, changed as the game goes on."""
    move: Move


class Board:
    """One game at a table. In a solitaire each seat has its own; otherwise all share one."""

    def __init__(self, table: StoredTable, rotation: int) -> None:
        self.match, self.rotation = terms_of(table), rotation
        self.seats = [table.seats[position] for position in self.match.seating(rotation)]
        self.moves: list[Move] = list(table.moves[rotation])
        self.tabletop = tabletop(self.match.game.package)
        self._silent: dict[int, int] = {}
        for made, (state, move) in enumerate(self._positions()):
            if made < len(self.moves) and self.tabletop.is_silent(state, move):
                self._silent[made] = state.seat
        self.state = state

    @classmethod
    def at(cls, table: StoredTable, seat: Seat) -> "Board":
        return cls(table, seat.position if get_game(table.game).solitaire else 0)

    @property
    def mover(self) -> Seat | None:
        return self.seats[self.state.seat] if self.state.asked else None

    def step(self, seat: Seat) -> int:
        """How many moves the seat knows of."""
        you = self.seats.index(seat)
        return len(self.moves) - sum(mover != you for mover in self._silent.values())

    def moments(self, seat: Seat) -> Iterator[Moment]:
        """The position before each move that is not silent, with the seat's step at the time."""
        step, you = 0, self.seats.index(seat)
        for made, (state, move) in zip(range(len(self.moves)), self._positions(), strict=False):
            if made not in self._silent:
                yield Moment(step, state, move)
            step += self._silent.get(made, you) == you

    def apply(self, move: Move) -> bool:
        """Makes the move, and returns whether the other seats may know of it."""
        silent, mover = self.tabletop.is_silent(self.state, move), self.state.seat
        self.moves.append(self.state.apply(move))
        if silent:
            self._silent[len(self.moves) - 1] = mover
        return not silent

    def played(self) -> PlayedGame:
        return PlayedGame(0, self.rotation, self.moves, self.state.payoffs(), self.state.rounds)

    def _positions(self) -> Iterator[tuple[State, Move]]:
        return positions(self.match, PlayedGame(0, self.rotation, self.moves, [], 0))


def boards_of(table: StoredTable) -> list[Board]:
    return [Board(table, rotation) for rotation in range(len(table.moves))]


def require_current(board: Board, seat: Seat, protocol: int, step: int) -> None:
    if protocol != PROTOCOL:
        raise ConflictError(f"the server now speaks protocol {PROTOCOL}; reload the page")
    if board.state.asked is None:
        raise ConflictError("the game is over")
    if step != board.step(seat):
        raise ConflictError(f"the game is at step {board.step(seat)}, not {step}; look again")


def make_move(
    session: Session, table: StoredTable, seat: Seat, protocol: int, step: int, move: Any
) -> None:
    boards = boards_of(table)
    board = next(board for board in boards if seat in board.seats)
    require_current(board, seat, protocol, step)
    if board.mover is not seat:
        raise ConflictError("it is not your turn")
    if board.apply(plain(move)):
        table.touch()
    save_boards(session, table, boards)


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
            board.apply(answers[0])
    table.moves = [board.moves for board in boards]
    table.finished = not any(board.mover for board in boards)
    bot_is_due = any(board.mover and board.mover.bot_id for board in boards)
    if bot_is_due and not session.scalar(select(Job.id).where(Job.table_id == table.id)):
        session.add(Job(table_id=table.id, queue=TABLES))
        table.error = None


def record_of(table: StoredTable) -> Record:
    if not table.finished:
        raise ConflictError(f"table {table.id} is still in play, so it has no record yet")
    games = [board.played() for board in boards_of(table)]
    return Record(terms_of(table), names_at(table), Results(games))


def names_at(table: StoredTable) -> list[str]:
    """The players' names by seat. Equal names get a number."""
    names = [seat.name or "Empty seat" for seat in table.seats]
    return [
        f"{name} {names[: at + 1].count(name)}" if names.count(name) > 1 else name
        for at, name in enumerate(names)
    ]
