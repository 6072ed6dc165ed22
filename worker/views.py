"""Carries views to a sandboxed bot as changes, so that their cost does not grow with the game.

Pickling a class, or a named tuple, costs more than the rest of a round trip. So each class is sent
once, and history travels as plain tuples beside their classes' numbers.
"""

from collections.abc import Callable
from dataclasses import fields
from operator import attrgetter
from typing import Any, TypeAlias

Packed: TypeAlias = tuple[list[type], list[tuple[int, Any]], int, list[int], list[tuple[Any, ...]]]
"""New classes, changed fields by place, how much history stands, and the new events."""

_UNSENT = object()


class _Numbers(dict[type, int]):
    """Numbers each class as it is first met. The view's own class is 0."""

    def __init__(self) -> None:
        self.unsent: list[type] = []

    def __missing__(self, kind: type) -> int:
        self.unsent.append(kind)
        return self.setdefault(kind, len(self))


class ViewPacker:
    """The host's end. It belongs to one process, as does the unpacker at the other."""

    def __init__(self) -> None:
        self._numbers = _Numbers()
        self._read: Callable[[Any], tuple[Any, ...]] | None = None
        self._sent: tuple[Any, ...] = ()
        self._known = 0

    def begin_game(self) -> None:
        self._known = 0

    def pack(self, view: Any) -> Packed:
        numbers = self._numbers
        if self._read is None:
            numbers[type(view)]
            names = [field.name for field in fields(view) if field.name != "history"]
            self._read, self._sent = attrgetter(*names), (_UNSENT,) * len(names)
        values, sent = self._read(view), self._sent
        changes = [change for change in enumerate(values) if change[1] != sent[change[0]]]
        known, news = self._known, view.history[self._known :]
        kinds = list(map(numbers.__getitem__, map(type, news)))
        self._sent, self._known = values, len(view.history)
        classes, numbers.unsent = numbers.unsent, []
        return classes, changes, known, kinds, list(map(tuple, news))


class ViewUnpacker:
    def __init__(self) -> None:
        self._classes: list[Any] = []
        self._values: list[Any] = []
        self._history: tuple[Any, ...] = ()

    def unpack(self, packed: Packed) -> Any:
        new_classes, changes, known, kinds, news = packed
        classes, values = self._classes, self._values
        classes += new_classes
        if not values:
            values += [None] * len(changes)
        for place, value in changes:
            values[place] = value
        events = tuple(map(tuple.__new__, map(classes.__getitem__, kinds), news))
        self._history = history = self._history[:known] + events
        return classes[0](*values, history)
