"""The errors of a match: refused input, an illegal move, a bad record and a player's foul."""

from typing import Literal, get_args

FoulKind = Literal["illegal_move", "crash", "time", "memory", "forbidden", "leak"]
FOUL_KINDS: tuple[FoulKind, ...] = get_args(FoulKind)


class InputError(ValueError):
    """Something a user gave us is refused. The message names the cause and is shown as it is."""


class IllegalMoveError(InputError):
    """A move breaks a rule. The message names the rule and the cards, and suits a person too."""


class RecordError(InputError):
    """A record is cut, altered, or from a version that this one cannot read."""


class FoulError(Exception):
    """A player broke down or misbehaved."""

    def __init__(self, kind: FoulKind, message: str, traceback: str = "") -> None:
        super().__init__(kind, message, traceback)
        self.kind = kind
        self.message = message
        self.traceback = traceback

    def __str__(self) -> str:
        return self.message
