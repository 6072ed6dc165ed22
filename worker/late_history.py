"""Leaves a view's history as notes until the bot reads it, since many bots never do."""

from collections.abc import Callable
from typing import Any, TypeAlias

History: TypeAlias = tuple[Any, ...]


class LateHistory:
    """An earlier history and the note that follows it. It has no `__init__`, to save a call."""

    __slots__ = ("earlier", "note")
    earlier: "LateHistory | History"
    note: bytes
    """Empty once `earlier` holds its events too."""

    def worked_out(self, extend: Callable[[History, bytes], History]) -> History:
        notes, history = [self.note], self.earlier
        while isinstance(history, LateHistory):  # A long game is too deep for recursion.
            notes.append(history.note)
            history = history.earlier
        for note in filter(None, reversed(notes)):
            history = extend(history, note)
        self.earlier, self.note = history, b""
        return history


def accept_late_histories(view_class: Any, extend: Callable[[History, bytes], History]) -> None:
    """From now on, in this process, `history` turns a LateHistory into a tuple when it is read.

    Comparing, printing, copying and pickling all read it, so a bot cannot tell the difference.
    """
    slot = view_class.history
    if isinstance(slot, property):
        return

    def history(view: object) -> Any:
        held = slot.__get__(view)
        if type(held) is LateHistory:
            held = held.worked_out(extend)
            slot.__set__(view, held)
        return held

    view_class.history = property(history, slot.__set__, slot.__delete__)
