"""What a person at a table is shown and spared. A game adds to it in `_table.py`, if it must."""

from dataclasses import fields, is_dataclass
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from referee.errors import InputError
from referee.game import Move, State, View


class Tabletop:
    def only_answers(self, state: State) -> list[Move]:
        """The one move that there is, if the question is not worth putting to a person."""
        return []

    def is_silent(self, state: State, move: Move) -> bool:
        """Whether the others must not learn that this move was made. Its seat moves next too."""
        return False

    def view(self, state: State, seat: int) -> View:
        """The seat's view, with no trace of another's silent move."""
        return state.view(seat)

    def review(self, state: State, seat: int, draft: Any) -> dict[str, Any]:
        """What the rules say of a move that is still being put together. May change `state`."""
        raise InputError("this game's moves have no drafts")


@cache
def tabletop(package: str) -> Tabletop:
    name = f"{package}._table"
    found: Tabletop = import_module(name).TABLETOP if find_spec(name) else Tabletop()
    return found


def position(state: State, seat: int, reveal: bool = False) -> dict[str, Any]:
    """The table as the seat sees it, for a game's drawing. A hidden card or fact is None."""
    return {
        "turn": state.seat if state.asked else None,
        "round": state.rounds,
        "zones": {
            name: cards[:] if seat in seen_by or (reveal and seen_by) else [None] * len(cards)
            for name, cards, seen_by in state.zones()
        },
        "facts": {
            name: value if seat in seen_by or reveal else None
            for name, value, seen_by in state.facts()
        },
    }


def as_json(value: Any, since: int = 0) -> Any:
    """A view as JSON data. Events of two types can have one shape, so each names its type.

    The first `since` events of its history are left out.

    >>> from referee.games.tarot import Call, Play
    >>> as_json((Call(0, "S14"), Play(0, "S14")))
    [{'type': 'Call', 'seat': 0, 'card': 'S14'}, {'type': 'Play', 'seat': 0, 'card': 'S14'}]
    """
    kind: Any = type(value)
    if kind in _PLAIN:
        return value
    if (names := _field_names(kind)) is not None:
        parts: dict[str, Any] = {"type": kind.__name__} if isinstance(value, tuple) else {}
        for name in names:
            part = getattr(value, name)
            if name == "history":
                part = part[since:]
            parts[name] = part if type(part) in _PLAIN else as_json(part)
        return parts
    if isinstance(value, tuple | list):
        return list(value if _PLAIN.issuperset(map(type, value)) else map(as_json, value))
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    return value


_PLAIN = frozenset({int, str, bool, float, type(None)})


@cache
def _field_names(kind: type) -> tuple[str, ...] | None:
    if is_dataclass(kind) and not issubclass(kind, int | str):
        return tuple(field.name for field in fields(kind))
    return getattr(kind, "_fields", None)
