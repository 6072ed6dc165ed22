"""The bots that a learner plays against. They stay loaded from one game to the next."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TypeAlias

from cardhall.learning.episodes import Episodes
from cardhall.local.seating import Seating, require_linux
from referee.errors import FoulError, IllegalMoveError, InputError
from referee.game import Game, Move, Policy, State
from referee.match import BLOCK_SIZE
from referee.player import Player, Sitting
from referee.reports import with_traceback
from referee.wording import brief

Opponent: TypeAlias = str | os.PathLike[str] | Policy


class _FunctionPlayer(Player):
    def __init__(self, policy: Policy) -> None:
        self._policy = policy

    def move(self, state: State) -> Move:
        return self._policy(state.view(state.seat))


class Opponents:
    """They sit in order after the learner. As in a match, a loaded bot never changes seats."""

    def __init__(self, game: Game, bots: Sequence[Opponent], trusted: bool) -> None:
        for bot in bots:
            if not (isinstance(bot, str | os.PathLike) or callable(bot)):
                raise InputError(
                    f"an opponent is a path, a house bot or a function of a view, not {brief(bot)}"
                )
        self._game, self._bots = game, list(bots)
        self._sandboxed = not (trusted or all(map(callable, bots)))
        self._resources = ExitStack()
        self._seating: Seating | None = None
        self._tables: dict[int, dict[int, Player]] = {}
        """For each seat that the learner has had, the player in each other seat."""
        self._games: Counter[int] = Counter()
        """How many games each table has begun since its bots were loaded."""
        self._learner = 0
        with self._closing_on_error():
            self._table(0)  # A bot that cannot load is refused at once.

    def _table(self, learner: int) -> dict[int, Player]:
        if learner not in self._tables:
            seats = len(self._bots) + 1
            self._tables[learner] = {
                (learner + step) % seats: self._seat(bot) for step, bot in enumerate(self._bots, 1)
            }
        return self._tables[learner]

    def _seat(self, bot: Opponent) -> Player:
        if callable(bot):
            return _FunctionPlayer(bot)
        if self._seating is None:
            fork_servers = None
            if self._sandboxed:
                require_linux()
                from cardhall.local.pool import POOL

                fork_servers = self._resources.enter_context(POOL.borrow(self._game.name))
            self._seating = Seating(self._game, fork_servers)
        return self._seating.seat(os.fspath(bot), log_level=0)

    def begin_game(self, episodes: Episodes, learner: int) -> None:
        self._learner, self.moves = learner, list[Move]()
        with self._closing_on_error():
            for seat, player in self._table(learner).items():
                sitting = Sitting(episodes.deal_number, 0, seat, episodes.deal_seed, self.moves)
                with self._naming_fouls(seat):
                    # A match loads a bot afresh this often, and its memory limit counts on that.
                    if self._games[learner] % BLOCK_SIZE == 0:
                        player.close()
                        player.start(sitting)
                    player.begin_game(sitting, episodes.state)
        self._games[learner] += 1

    def play(self, episodes: Episodes) -> None:
        """Until it is the learner's turn, or the game is over."""
        state, players = episodes.state, self._tables[self._learner]
        with self._closing_on_error():
            while state.asked is not None and state.seat != self._learner:
                player = players[state.seat]
                with self._naming_fouls(state.seat):
                    move = player.move(state)
                    try:
                        self.moves.append(episodes.apply(move))
                    except IllegalMoveError as reason:
                        player.refuse(state, move, reason)
            if state.asked is None:
                for seat, player in players.items():
                    with self._naming_fouls(seat):
                        player.end_game(state)

    @contextmanager
    def _naming_fouls(self, seat: int) -> Iterator[None]:
        try:
            yield
        except FoulError as foul:
            bot = self._bots[(seat - self._learner) % (len(self._bots) + 1) - 1]
            cause = with_traceback(f"{foul.kind}: {foul.message}", foul.traceback)
            name = getattr(bot, "__name__", bot)
            raise InputError(f"the opponent {name} fouled: {cause}") from None

    @contextmanager
    def _closing_on_error(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.close()  # An interrupt may have left a bot in the middle of an answer.
            raise

    def forget(self) -> None:
        """Every bot is loaded afresh for its next game."""
        self._games.clear()

    def close(self) -> None:
        """Ends the bots' processes. A later game starts them again."""
        for table in self._tables.values():
            for player in table.values():
                player.close()
        self._tables, self._seating = {}, None
        self.forget()
        self._resources.close()
