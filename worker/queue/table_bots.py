"""The bots at tables. They stay loaded between turns, and are rebuilt when they are not.

A loaded game follows the stored moves. One that is new or behind catches up by asking each bot
all that it was asked before, which rebuilds its memory.
"""

import copy
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from typing import TypeAlias

from ladder.tables.bot_moves import Failure, Run, Turn
from referee.chance import deal_seed
from referee.errors import FoulError, IllegalMoveError
from referee.game import Move, State
from referee.player import Sitting
from referee.reports import with_traceback
from referee.tabletop import tabletop
from worker.seats.player import SandboxedPlayer

Key: TypeAlias = tuple[int, int]
"""A table's id, and the rotation of one of its games."""


class _BotFailedError(Exception):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure


class LoadedGame:
    """One game of a table, with a process for each of its bots."""

    def __init__(self, turn: Turn, seat_bot: Callable[[int], SandboxedPlayer]) -> None:
        match, self._bots = turn.match, turn.bots
        self._positions = match.seating(turn.rotation)
        self._seed = deal_seed(match.seed, 0)
        self._state = match.game.start(self._seed, len(self._positions), match.options)
        self._tabletop = tabletop(match.game.package)
        self._players = {position: seat_bot(bot) for position, (bot, _) in turn.bots.items()}
        self._moves: list[Move] = []
        self._has_started = False
        self._reported = dict.fromkeys(self._players, 0)
        self.memory_bytes = 0
        self.used_at = time.monotonic()

    @property
    def is_over(self) -> bool:
        return self._state.asked is None

    def leads_to(self, turn: Turn) -> bool:
        return turn.bots == self._bots and turn.moves[: len(self._moves)] == self._moves

    def play(self, turn: Turn) -> Run:
        """Plays on until a person has a choice to make. After a failure, close the game."""
        run = Run(turn.rotation, len(turn.moves), turn.bots)
        try:
            if not self._has_started:
                self._start(turn.rotation)
            self._set_paused(False)
            for stored in turn.moves[len(self._moves) :]:
                self._repeat(stored)
            while not self.is_over and self._make_next_move():
                pass
            self._set_paused(True)
            self.memory_bytes = sum(player.memory_bytes() for player in self._players.values())
        except _BotFailedError as error:
            run.failure = error.failure
        run.moves, self.used_at = self._moves[run.start :], time.monotonic()
        for position, player in self._players.items():
            if len(messages := player.log.messages) > self._reported[position]:
                run.messages[position], self._reported[position] = messages[:], len(messages)
        return run

    def close(self) -> None:
        for player in self._players.values():
            player.close()

    def _set_paused(self, is_paused: bool) -> None:
        """Or a bot could run on after its answer, for as long as a person thinks."""
        for player in self._players.values():
            player.set_paused(is_paused)

    def _start(self, rotation: int) -> None:
        for seat, position in enumerate(self._positions):
            if player := self._players.get(position):
                sitting = Sitting(0, rotation, seat, self._seed, self._moves)
                with _watched(position):
                    player.start(sitting)
                    player.begin_game(sitting, self._state)
        self._has_started = True

    def _repeat(self, stored: Move) -> None:
        position = self._positions[self._state.seat]
        player = self._players.get(position)
        if player and len(self._moves) >= self._bots[position][1]:
            with _watched(position):
                move = player.move(self._state)
            # A bot that reads its time may answer differently now. The stored move stands.
            if not (player.usage.timed or _is_same(self._state, move, stored)):
                detail = f"move {len(self._moves) + 1} came out differently when run again"
                raise _BotFailedError(Failure(position, "did not repeat its earlier moves", detail))
        self._moves.append(self._state.apply(stored))

    def _make_next_move(self) -> bool:
        state = self._state
        position = self._positions[state.seat]
        if (player := self._players.get(position)) is None:
            if answers := self._tabletop.only_answers(state):
                self._moves.append(state.apply(answers[0]))
            return bool(answers)
        with _watched(position):
            move = player.move(state)
            try:
                self._moves.append(state.apply(move))
            except IllegalMoveError as reason:
                player.refuse(state, move, reason)
        return True


@contextmanager
def _watched(position: int) -> Iterator[None]:
    try:
        yield
    except FoulError as foul:
        detail = with_traceback(foul.message, foul.traceback)
        raise _BotFailedError(Failure(position, f"fouled ({foul.kind})", detail)) from None


def _is_same(state: State, move: Move, stored: Move) -> bool:
    """A stored move is in the referee's own form, which may order its cards differently."""
    with suppress(IllegalMoveError):
        return move == stored or copy.deepcopy(state).apply(move) == stored
    return False


class LoadedGames:
    """The games that wait for a person. A thread takes one out for as long as its bots move."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._games: dict[Key, LoadedGame] = {}
        self._lock = threading.Lock()

    def tables(self) -> set[int]:
        with self._lock:
            return {table_id for table_id, _ in self._games}

    def take(self, key: Key) -> LoadedGame | None:
        with self._lock:
            return self._games.pop(key, None)

    def keep(self, key: Key, game: LoadedGame) -> None:
        """Over the bound, games go by size times idle time, so large bots make room first."""
        with self._lock:
            dropped = [self._games.pop(key)] if key in self._games else []
            if game.memory_bytes > self._most_bytes:
                dropped.append(game)
            else:
                self._games[key] = game
            while sum(each.memory_bytes for each in self._games.values()) > self._most_bytes:
                dropped.append(self._games.pop(max(self._games, key=self._cost_of_keeping)))
        for each in dropped:
            each.close()

    def _cost_of_keeping(self, key: Key) -> float:
        game = self._games[key]
        return game.memory_bytes * (1 + time.monotonic() - game.used_at)

    def unload(self, tables: Collection[int], idle_seconds: float) -> None:
        """Unloads the games of these tables, and all that have been idle for so long."""
        long_ago = time.monotonic() - idle_seconds
        with self._lock:
            keys = [k for k, g in self._games.items() if k[0] in tables or g.used_at <= long_ago]
            dropped = [self._games.pop(key) for key in keys]
        for game in dropped:
            game.close()
