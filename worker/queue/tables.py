"""Moves a table's bots until a person is asked.

No process waits for a person. Each time, the match loop starts the game again: people's moves
come from the table, and each bot is asked all that it was asked before, which rebuilds its memory.
"""

import copy
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from sqlalchemy.orm import Session

from ladder.bots.models import Bot
from ladder.contests.contests import limits_of
from ladder.settings import Settings
from ladder.storage.database import Database
from ladder.tables.bot_moves import SUBSTITUTE, Failure, Run, bots_at, store_runs
from ladder.tables.models import StoredTable
from ladder.tables.play import Board, boards_of
from referee.bots.limits import Limits
from referee.bots.player import BotPlayer
from referee.errors import FoulError, IllegalMoveError
from referee.game import Game, Move, State
from referee.loop import Leg
from referee.match import Results
from referee.player import Player, Sitting
from referee.reports import with_traceback
from sandbox.errors import SandboxError
from sandbox.host.cores import one_core


class _PauseError(Exception):
    """Stops the match loop, which closes the bots' processes as it unwinds."""

    def __init__(self, failure: Failure | None = None) -> None:
        self.failure = failure


class _StoredSeat(Player):
    """A person's seat. It repeats the stored moves, and pauses the game at the first new choice."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self.sitting = Sitting(0, 0, 0, "")

    def begin_game(self, sitting: Sitting, state: State) -> None:
        self.sitting = sitting

    def _stored(self) -> list[Move]:
        made = len(self.sitting.moves)
        return self._board.moves[made : made + 1]

    def move(self, state: State) -> Move:
        if known := self._stored() or self._board.tabletop.only_answers(state):
            return known[0]
        raise _PauseError


class _BotSeat(_StoredSeat):
    def __init__(self, board: Board, position: int, since: int, bot: BotPlayer) -> None:
        super().__init__(board)
        self._position, self._since, self._bot = position, since, bot

    def start(self, sitting: Sitting) -> None:
        with self._watched():
            self._bot.start(sitting)

    def begin_game(self, sitting: Sitting, state: State) -> None:
        super().begin_game(sitting, state)
        self._bot.begin_game(sitting, state)

    def move(self, state: State) -> Move:
        stored = self._stored()
        if len(self.sitting.moves) < self._since:
            return stored[0]
        with self._watched():
            move = self._bot.move(state)
        if stored and not _is_same(state, move, stored[0]):
            detail = f"move {len(self.sitting.moves) + 1} came out differently when run again"
            raise _PauseError(Failure(self._position, "did not repeat its earlier moves", detail))
        return move

    def refuse(self, state: State, move: Move, reason: IllegalMoveError) -> None:
        with self._watched():
            self._bot.refuse(state, move, reason)

    def end_game(self, state: State) -> None:
        raise _PauseError  # Nothing that a bot does from here on could change the game.

    def close(self) -> None:
        self._bot.close()

    @contextmanager
    def _watched(self) -> Iterator[None]:
        try:
            yield
        except FoulError as foul:
            detail = with_traceback(foul.message, foul.traceback)
            raise _PauseError(Failure(self._position, f"fouled ({foul.kind})", detail)) from None


def _is_same(state: State, move: Move, stored: Move) -> bool:
    """A stored move is in the referee's own form, which may order its cards differently."""
    with suppress(IllegalMoveError):
        return move == stored or copy.deepcopy(state).apply(move) == stored
    return False


def move_bots(
    database: Database,
    settings: Settings,
    table_id: int,
    seated: Callable[[Game, Bot, bytes, Limits], BotPlayer],
) -> Callable[[Session], None]:
    with database.read() as session:
        table = session.get(StoredTable, table_id)
        due = [b for b in (boards_of(table) if table else ()) if b.mover and b.mover.bot_id]
        ids = {bot_id for board in due for bot_id, _ in bots_at(board).values()}
        bots = {bot_id: session.get_one(Bot, bot_id) for bot_id in ids}
        sources = {
            bot_id: (bot.upload.content, limits_of(bot, settings)) for bot_id, bot in bots.items()
        }
    runs = []
    for board in due:
        run = Run(board.rotation, len(board.moves), bots_at(board))
        runs.append(run)
        if gone := [position for position, (bot, _) in run.bots.items() if bots[bot].disabled]:
            run.failure = Failure(gone[0], "was withdrawn", "it was disabled or deleted")
            continue
        players = {
            position: seated(board.match.game, bots[bot_id], *sources[bot_id])
            for position, (bot_id, _) in run.bots.items()
        }
        _play_on(board, run, players)
        if run.failure and bots[run.bots[run.failure.position][0]].name == SUBSTITUTE:
            raise SandboxError(f"{SUBSTITUTE} could not play")
    return lambda session: store_runs(session, table_id, runs)


def _play_on(board: Board, run: Run, bots: dict[int, BotPlayer]) -> None:
    seats: Sequence[_StoredSeat] = [
        _BotSeat(board, p, run.bots[p][1], bots[p]) if p in bots else _StoredSeat(board)
        for p in range(board.match.bot_count)
    ]
    try:
        with one_core():
            Leg(board.match, board.rotation, seats, Results()).play([0])
    except _PauseError as pause:
        run.failure = pause.failure
    run.moves = seats[board.seats[0].position].sitting.moves[run.start :]
    run.messages = {p: bot.log.messages for p, bot in bots.items() if bot.log.messages}
