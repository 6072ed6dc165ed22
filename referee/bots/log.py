"""The referee's end of a bot's log."""

from typing import NamedTuple

from referee.player import Sitting

DEFAULT_LOG_BYTES = 64 * 1024


class Message(NamedTuple):
    deal: int
    rotation: int
    move: int
    """How many moves of that game had been made."""
    level: int
    text: str


class Log:
    """One bot's messages over a match, up to a level and a size.

    `level` and `room` never change. Each new process is told them, so a shrinking `room` would let
    a bot pass information to its next leg through the amount that it printed.
    """

    def __init__(self, level: int = 0, size: int = DEFAULT_LOG_BYTES) -> None:
        self.level = level
        self.room = self._left = size
        self.messages: list[Message] = []

    @property
    def full(self) -> bool:
        return self._left < 0

    def add(self, sitting: Sitting, level: int, text: str) -> None:
        if level > self.level or self.full:
            return
        where = (sitting.deal, sitting.rotation, len(sitting.moves))
        # Neither NUL nor a lone surrogate can be stored or printed everywhere.
        data = text[: self._left + 1].replace("\0", "\\0").encode(errors="backslashreplace")
        self.messages.append(Message(*where, level, data[: self._left].decode(errors="ignore")))
        self._left -= len(data) + 1
        if self.full:
            self.messages.append(Message(*where, 1, f"[log cut at {self.room:,} bytes]"))

    def text(self) -> str:
        return "".join(f"{message.text}\n" for message in self.messages)
