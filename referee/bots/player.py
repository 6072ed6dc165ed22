"""A bot at the table, wherever its code runs."""

import math
from abc import abstractmethod
from dataclasses import fields, is_dataclass

from referee.bots.context import PARAM, TIME
from referee.bots.entry import ACT
from referee.bots.log import Log
from referee.bots.moves import NotAMoveError, plain_move
from referee.bots.program import Program
from referee.bots.runner import RESEED
from referee.bots.usage import BotUsage
from referee.chance import derive
from referee.errors import FoulError, IllegalMoveError
from referee.game import LIFECYCLE, Call, Game, Move, State
from referee.player import Player, Sitting
from referee.wording import brief


class BotPlayer(Player):
    """Decides which calls a bot gets and when; a subclass carries them to its code.

    Calls that only inform wait for the next question or the end of the game, so that a decision
    takes one round trip. Every subclass shares that timing, and so gives the same match.
    """

    cpu_seconds = 0.0
    """Used so far, where it is measured."""
    _may_forge = True
    """Whether the bot could get round the check that its own process makes of a move."""

    def __init__(self, game: Game, program: Program, log: Log) -> None:
        self.program, self.log, self.usage = program, log, BotUsage()
        self._game_began_at: float | None = None
        self._callbacks = {callback.name: callback for callback in (*game.callbacks, *LIFECYCLE)}
        self._waiting: list[Call] = []
        self._sitting = Sitting(0, 0, 0, "")

    @abstractmethod
    def _load(self, seed: int) -> list[str]:
        """Load the code afresh, and name the callbacks that it defines."""

    @abstractmethod
    def _inform(self, calls: list[Call]) -> None:
        """Make the calls."""

    @abstractmethod
    def _ask(self, calls: list[Call], asked: str, state: State) -> Move:
        """Make the calls, and then ask `asked`: the state's own callback, or ACT."""

    @abstractmethod
    def _origin(self, callback: str) -> str:
        """The file and line that a move came from."""

    @abstractmethod
    def _renew_budget(self) -> None:
        """A game, or the shutdown, is about to begin."""

    @abstractmethod
    def _cpu_used(self) -> float:
        """In seconds, since the bot was loaded."""

    def _seconds_left(self) -> float:
        """Of the present budget, for a runtime that offers `time_left`."""
        raise NotImplementedError

    def _answer(self, question: str) -> float | None:
        """The referee's end of `referee.bots.context`."""
        if question == TIME:
            self.usage.timed = True
            return max(0, math.floor(1000 * self._seconds_left())) / 1000
        if (name := question.removeprefix(PARAM)) in self.program.params:
            self.usage.params_read.add(name)
        return None

    def check_loads(self) -> None:
        """Raises FoulError if the bot fails to load. Its log is left as it was."""
        log, self.log = self.log, Log()
        try:
            self._load(0)
        finally:
            self.log = log
            self.close()

    def start(self, sitting: Sitting) -> None:
        self._sitting = sitting
        self._defined = set(self._load(derive(sitting.deal_seed, f"load {sitting.seat}")))
        self._observes = any(
            c.observes for c in self._callbacks.values() if c.name in self._defined
        )
        if "powerup" in self._defined:
            self._inform([("powerup", (sitting.seat,))])

    def begin_game(self, sitting: Sitting, state: State) -> None:
        self._sitting, seat = sitting, sitting.seat
        self._observed = 0
        self._waiting = [(RESEED, (derive(sitting.deal_seed, f"bot {seat}"),))]
        if "newgame" in self._defined:
            self._waiting.append(("newgame", (seat, list(state.opening_hand(seat)))))
        self._renew_budget()
        self._game_began_at = self._cpu_used()

    def move(self, state: State) -> Move:
        asked = state.asked
        assert asked is not None
        if asked not in self._defined:
            if ACT not in self._defined:
                return self._callbacks[asked].default
            asked = ACT
        calls = self._take_waiting(state) if self._waiting or self._observes else []
        try:
            move = self._ask(calls, asked, state)
            if not (type(move) is int and 0 <= move < 1000) and self._may_forge:
                try:
                    move = plain_move(move)  # A game is promised plain data of a modest size.
                except NotAMoveError as reason:
                    raise FoulError("illegal_move", f"returned {brief(move)}: {reason}") from None
        except FoulError as foul:
            message = f"{foul.message}\nAsked: {self._question(state)}"
            raise FoulError(foul.kind, message, foul.traceback) from None
        self.decisions += 1
        return move

    def refuse(self, state: State, move: Move, reason: IllegalMoveError) -> None:
        raise FoulError(
            "illegal_move",
            f"{self._origin(self._callback_for(state))}: returned {brief(move)}: {reason}\n"
            f"Asked: {self._question(state)}",
        )

    def end_game(self, state: State) -> None:
        if calls := self._take_waiting(state):
            self._inform(calls)
        self._count_game()

    def _count_game(self) -> None:
        if self._game_began_at is not None:
            began_at, self._game_began_at = self._game_began_at, None
            self.usage.add_game(self._cpu_used() - began_at)

    def stop(self) -> None:
        if "shutdown" in self._defined:
            self._renew_budget()
            self._inform([("shutdown", (self._sitting.seat,))])

    def _take_waiting(self, state: State) -> list[Call]:
        calls, self._waiting = self._waiting, []
        if self._observes:
            news = state.observations(self._sitting.seat, self._observed)
            self._observed += len(news)
            calls += news
        return calls

    def _callback_for(self, state: State) -> str:
        return str(state.asked) if state.asked in self._defined else ACT

    def _question(self, state: State) -> str:
        if self._callback_for(state) == ACT:
            return f"{ACT}(view={_shown(state.view(state.seat))})"
        callback = self._callbacks[str(state.asked)]
        pairs = zip(callback.parameters, state.arguments(), strict=True)
        return f"{callback.name}({', '.join(f'{name}={_shown(value)}' for name, value in pairs)})"

    def _write_log(self, level: int, text: str) -> None:
        self.log.add(self._sitting, level, text)


def _shown(argument: object) -> str:
    if not is_dataclass(argument):
        return brief(argument)
    names = (field.name for field in fields(argument) if field.name != "history")
    return f"View({', '.join(f'{name}={brief(getattr(argument, name))}' for name in names)})"
