"""The errors of a match: refused input, an illegal move, a bad record and a player's foul."""

import os
from typing import Literal, get_args

FoulKind = Literal["illegal_move", "crash", "time", "memory", "forbidden", "leak"]
FOUL_KINDS: tuple[FoulKind, ...] = get_args(FoulKind)


class InputError(ValueError):
    """Something a user gave us is refused. The message names the cause and is shown as it is."""


class IllegalMoveError(InputError):
    """A move breaks a rule. The message names the rule and the cards, and suits a person too."""


class RecordError(InputError):
    """A record is cut, altered, or from a version that this one cannot read."""


class UnavailableGameError(InputError):
    """A game is unknown, does not load, or was stopped."""


class GameError(Exception):
    """A game's own rules failed, which is no bot's fault. The message names no card."""


class Shutdown(SystemExit):
    """A signal is stopping this process. Unlike a game's own `sys.exit()`, it is no failure."""


class FoulError(Exception):
    """A player broke down or misbehaved."""

    def __init__(self, kind: FoulKind, message: str, traceback: str = "") -> None:
        super().__init__(kind, message, traceback)
        self.kind = kind
        self.message = message
        self.traceback = traceback

    def __str__(self) -> str:
        return self.message


def place_of(error: BaseException) -> str:
    """The last line of a game's own code that the error came through: " at rules.py, line 7"."""
    place = (error.filename, error.lineno) if isinstance(error, SyntaxError) else None
    step = None if place else error.__traceback__
    while step:
        module = step.tb_frame.f_globals.get("__name__", "")
        if module.startswith("referee.games.") and not module.startswith("referee.games._"):
            place = step.tb_frame.f_code.co_filename, step.tb_lineno
        step = step.tb_next
    return f" at {os.path.basename(str(place[0]))}, line {place[1]}" if place else ""
