"""Carries views to a sandboxed bot, so that their cost does not grow with the game.

Only the new end of the history travels. Pickling a class, or a named tuple, costs more than the
rest of a round trip. So each class is sent once, and events go as plain tuples beside their
classes' numbers. The other fields go whole, which is quicker than finding those that changed.
"""

from operator import attrgetter
from typing import Any, TypeAlias

Packed: TypeAlias = tuple[list[Any], tuple[Any, ...], int, list[int], list[tuple[Any, ...]]]
"""New classes, the fields but the history, how many events the bot has, and the new events."""


class _ClassNumbers(dict[type, int]):
    """Numbers each class as it is first met. The view's own class is 0."""

    def __init__(self) -> None:
        self.unsent: list[type] = []

    def __missing__(self, kind: type) -> int:
        self.unsent.append(kind)
        return self.setdefault(kind, len(self))


class ViewPacker:
    """The host's end. Each bot process needs a packer of its own."""

    def __init__(self) -> None:
        self._numbers = _ClassNumbers()
        self._events_sent = 0

    def begin_game(self) -> None:
        self._events_sent = 0

    def pack(self, view: Any) -> Packed:
        numbers = self._numbers
        if not numbers:
            numbers[type(view)]
            self._fields_of = attrgetter(*(f for f in view.__match_args__ if f != "history"))
        sent, self._events_sent = self._events_sent, len(view.history)
        events = view.history[sent:]
        kinds = [numbers[type(event)] for event in events]
        classes, numbers.unsent = numbers.unsent, []
        return classes, self._fields_of(view), sent, kinds, list(map(tuple, events))


class ViewUnpacker:
    """The bot's end. It keeps the history itself, since a bot may change the views it is given."""

    def __init__(self) -> None:
        self._classes: list[Any] = []
        self._history: tuple[Any, ...] = ()
        self._place = 0
        """Of the history among the view's fields."""

    def unpack(self, packed: Packed) -> Any:
        classes = self._classes
        new_classes, fields, kept, kinds, plain_events = packed
        classes += new_classes
        events = tuple(map(tuple.__new__, map(classes.__getitem__, kinds), plain_events))
        self._history = self._history[:kept] + events
        if not self._place:
            self._place = classes[0].__match_args__.index("history")
        return classes[0](*fields[: self._place], self._history, *fields[self._place :])
