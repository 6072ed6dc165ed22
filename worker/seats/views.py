"""Carries views to a sandboxed bot, so that their cost does not grow with the game.

Only the new end of the history travels. Sending a class, or a named tuple, costs more than the rest
of a round trip. So each class is sent once, and events go as plain tuples beside their classes'
numbers. The other fields go whole, which is quicker than finding those that changed.
"""

from operator import attrgetter
from typing import Any, TypeAlias

from referee.game import WHOLE_VIEW, Call, Fields, Shorthand, State
from worker.late_history import History, LateHistory, accept_late_histories

Packed: TypeAlias = tuple[list[Any], Fields, int, list[int], list[tuple[Any, ...]]]
"""New classes, the fields before the history, how much history stands, and the new events."""


class _Numbers(dict[type, int]):
    """Numbers each class as it is first met. The view's own class is 0."""

    def __init__(self) -> None:
        self.unsent: list[type] = []

    def __missing__(self, kind: type) -> int:
        self.unsent.append(kind)
        return self.setdefault(kind, len(self))


class ViewPacker:
    """The host's end. It belongs to one process, as does the unpacker at the other."""

    def __init__(self, shorthand: Shorthand | None) -> None:
        self._write = shorthand.write if shorthand else None
        self._numbers = _Numbers()
        self.begin_game()

    def begin_game(self) -> None:
        self._known, self._has_view = 0, False

    def note(self, state: State) -> bytes | None:
        """The asked seat's view in the game's shorthand, where that will do."""
        if note := self._write and self._write(state, self._has_view):
            self._has_view = True
        return note

    def pack(self, view: Any) -> Packed:
        numbers = self._numbers
        if not numbers:
            numbers[type(view)]
            self._fields_of = attrgetter(*view.__match_args__[:-1])
        known, self._known, self._has_view = self._known, len(view.history), True
        news = view.history[known:]
        kinds = [numbers[type(event)] for event in news]
        classes, numbers.unsent = numbers.unsent, []
        return classes, self._fields_of(view), known, kinds, list(map(tuple, news))


class ViewUnpacker:
    """Keeps the fields apart from the views that it gives out, since a bot may change those."""

    def __init__(self, shorthand: Shorthand | None) -> None:
        if shorthand:
            self._view, self._read = shorthand.view, shorthand.read
            accept_late_histories(shorthand.view, shorthand.extend)
        self._classes: list[Any] = []
        self._fields: Fields = ()
        self._last_packed: History = ()
        self._history: LateHistory | History = ()

    def read_note(self, note: Any) -> Call:
        history = LateHistory()
        history.earlier = () if note[0] == WHOLE_VIEW else self._history
        history.note, self._history = note, history
        asked, self._fields = self._read(self._fields, note)
        return asked, (self._view(*self._fields, history),)

    def unpack(self, packed: Packed) -> Any:
        classes = self._classes
        new_classes, self._fields, known, kinds, news = packed
        classes += new_classes
        events = tuple(map(tuple.__new__, map(classes.__getitem__, kinds), news))
        self._history = self._last_packed = self._last_packed[:known] + events
        return classes[0](*self._fields, self._history)
