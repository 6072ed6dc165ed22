"""What a game supplies for learning: `ENCODING`, in the `_encoding.py` of its folder."""

from array import array
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from referee.errors import InputError
from referee.game import Game, Move

_ZERO = array("f", [0])


class Encoding(NamedTuple):
    """The sizes may depend on the number of seats and on the options, and on nothing else."""

    version: int
    """Trained weights depend on every number's meaning, so any change makes a new version."""
    features: Callable[[Any], Sequence[float]]
    """A view as a new row of numbers from 0 to 1."""
    action_count: Callable[[Any], int]
    moves: Callable[[Any], Mapping[int, Move]]
    """The move of each legal action, as a record keeps it. Empty unless it is the seat's turn."""
    effect: Callable[[Any], object] = lambda move: move
    """Equal for two moves that count as the same action."""


def zeros(size: int) -> "array[float]":
    """A row to fill in. It is quicker to write to than a NumPy array, and becomes one uncopied."""
    return _ZERO * size


def encoding_of(game: Game) -> Encoding:
    return game.encoding or encoding_in(game.package)


@cache
def encoding_in(package: str) -> Encoding:
    name = f"{package}._encoding"
    try:
        found: Encoding = import_module(name).ENCODING
    except ModuleNotFoundError as error:
        if error.name != name:
            raise
        raise InputError(
            f"{package.rpartition('.')[2]} does not say how to encode a view, so it has no "
            "environments and no arrays; docs/guides/adding-a-game.md says what a game must supply"
        ) from None
    return found
