"""A person at the table, by way of lines of text."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple

from referee.errors import IllegalMoveError
from referee.folders import game_module
from referee.game import Game, Move, State
from referee.player import Player, Sitting
from referee.wording import count


class Console(NamedTuple):
    say: Callable[[str], None]
    ask: Callable[[str], str]
    """Shows a prompt and returns a line. Raises EOFError at the end of input."""


class Dialogue(ABC):
    """How one game talks to a person. Made anew for each game, and given only views.

    A game's `_terminal.py` names its subclass `DIALOGUE`.
    """

    def __init__(self, console: Console) -> None:
        self.say, self.ask = console

    @abstractmethod
    def tell(self, event: Any, view: Any) -> str:
        """One entry of `view.history` in words; empty to say nothing."""

    @abstractmethod
    def show(self, asked: str, view: Any) -> None:
        """Show the hand and the table before a move."""

    @abstractmethod
    def read_move(self, asked: str, view: Any) -> Move:
        """Ask for a move. Raises IllegalMoveError, with the reason, to be asked again."""


def words(line: str) -> list[str]:
    """Split what a person typed, in any case, on spaces and commas.

    >>> words(" 7h,8H  9h ")
    ['7H', '8H', '9H']
    """
    return re.findall(r"[^\s,]+", line.upper())


class HumanPlayer(Player):
    """Has no time limit, and is asked again after an illegal move."""

    def __init__(self, game: Game, console: Console) -> None:
        self._game = game
        self._console = console

    def begin_game(self, sitting: Sitting, state: State) -> None:
        self._seat = sitting.seat
        self._dialogue: Dialogue = game_module(self._game, "terminal").DIALOGUE(self._console)
        self._told = 0
        self._refused = False
        where = "" if self._game.solitaire else f" You are in seat {sitting.seat}."
        again = ", the same cards with the seats moved round" if sitting.rotation and where else ""
        self._console.say(f"\n{self._game.title}, deal {sitting.deal}{again}.{where}")

    def move(self, state: State) -> Move:
        assert state.asked is not None
        view = self._catch_up(state)
        if not self._refused:
            self._dialogue.show(state.asked, view)
            self.decisions += 1
        self._refused = False
        while True:
            try:
                return self._dialogue.read_move(state.asked, view)
            except IllegalMoveError as reason:
                self._explain(reason)

    def refuse(self, state: State, move: Move, reason: IllegalMoveError) -> None:
        self._refused = True
        self._explain(reason)

    def end_game(self, state: State) -> None:
        self._catch_up(state)
        if state.asked is not None:
            self._console.say("Another player fouled, which ends the game.")
            return
        rounds = f" after {count(state.rounds, 'round')}" if state.rounds else ""
        scores = "".join(
            f" {'You' if seat == self._seat else f'Seat {seat}'}: {payoff:+}."
            for seat, payoff in enumerate(state.payoffs())
        )
        self._console.say(f"The game is over{rounds}.{scores * (not self._game.solitaire)}")

    def _explain(self, reason: IllegalMoveError) -> None:
        self._console.say(f"Not allowed: {reason}. Try again.")

    def _catch_up(self, state: State) -> Any:
        view = state.view(self._seat)
        for event in view.history[self._told :]:
            if text := self._dialogue.tell(event, view):
                self._console.say(text)
        self._told = len(view.history)
        return view
