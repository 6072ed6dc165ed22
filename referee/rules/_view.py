"""What a seat knows of a game that is written as `Rules`."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from referee.game import Move

_SCALARS = frozenset({bool, int, float, str})


class Event(NamedTuple):
    seat: int
    asked: str
    move: Any
    """None if another seat made it in secret."""


@dataclass(slots=True)
class View:
    game: str
    you: int
    players: int
    options: dict[str, int]
    round: int
    turn: int
    """The seat that is asked."""
    asked: str | None
    hand: tuple[str, ...]
    """Your cards in the zone "seat N"."""
    zones: dict[str, tuple[Any, ...]]
    """Each zone's cards by its name, with None for each card that you may not see."""
    facts: dict[str, Any]
    """Only those that you may know."""
    info: dict[str, Any]
    legal: tuple[Any, ...]
    """Empty unless it is your turn."""
    names: tuple[str, ...]
    """The name of each legal move."""
    history: tuple[Event, ...]


def legal_moves(view: View) -> list[Move]:
    return list(map(with_lists, view.legal))


def with_lists(value: Any) -> Any:
    """
    >>> with_lists(("bid", (1, 2)))
    ['bid', [1, 2]]
    """
    return list(map(with_lists, value)) if isinstance(value, list | tuple) else value


def with_tuples(value: Any) -> Any:
    """A copy that shares nothing changeable with the game.

    >>> with_tuples({"bids": [1, [2]]})
    {'bids': (1, (2,))}
    """
    if isinstance(value, list | tuple):
        is_flat = _SCALARS.issuperset(map(type, value))  # Quick for a long row of numbers.
        return tuple(value if is_flat else map(with_tuples, value))
    if isinstance(value, dict):
        return {key: with_tuples(item) for key, item in value.items()}
    return value
