"""The one interface between the match loop and whatever answers it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from referee.errors import FoulError, IllegalMoveError
from referee.game import Move, State


@dataclass(slots=True)
class Sitting:
    """One player's place in one game."""

    deal: int
    rotation: int
    seat: int
    deal_seed: str
    moves: list[Move] = field(default_factory=list)
    """The game's moves so far; the loop adds to it."""


class Player(ABC):
    """A bot, a person or a record. Every method but `close` may raise FoulError."""

    decisions = 0
    """The calls so far that returned a move."""

    def start(self, sitting: Sitting) -> None:  # noqa: B027
        """Begin a leg, or begin again after a foul, with no memory of anything before."""

    def begin_game(self, sitting: Sitting, state: State) -> None:  # noqa: B027
        """The cards are dealt."""

    @abstractmethod
    def move(self, state: State) -> Move:
        """Answer `state.asked`."""

    def refuse(self, state: State, move: Move, reason: IllegalMoveError) -> None:
        """Called after an illegal move. A player that returns from this is asked again."""
        raise FoulError("illegal_move", str(reason))

    def end_game(self, state: State) -> None:  # noqa: B027
        """The game is over, or another player's foul has ended it."""

    def stop(self) -> None:  # noqa: B027
        """The leg is over."""

    def close(self) -> None:  # noqa: B027
        """Release whatever `start` acquired. Called after `stop`, a foul or an error."""
