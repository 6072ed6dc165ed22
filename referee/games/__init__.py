"""The registry of games. A game is imported only when it is asked for."""

from importlib import import_module
from typing import TYPE_CHECKING

from referee.errors import InputError

if TYPE_CHECKING:  # The names are needed before anything else has loaded.
    from referee.game import Game

NAMES = ("rummy", "dice", "joker", "tiles", "tarot")


def get_game(name: str) -> "Game":
    if name not in NAMES:
        from difflib import get_close_matches

        close = get_close_matches(name[:40].lower(), NAMES, n=1)
        hint = f"did you mean {close[0]}? " if close else ""
        raise InputError(f"unknown game {name[:40]!r}; {hint}the games are: {', '.join(NAMES)}")
    game: Game = import_module(f"{__name__}.{name}._rules").GAME
    return game
