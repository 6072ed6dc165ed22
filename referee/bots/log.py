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
    """One bot's messages over a match, up to a level and a size."""

    def __init__(self, level: int = 0, size: int = DEFAULT_LOG_BYTES) -> None:
        self.level = level
        self.room = self._size = size
        self.messages: list[Message] = []

    def add(self, sitting: Sitting, level: int, text: str) -> None:
        if level > self.level:
            return
        where = (sitting.deal, sitting.rotation, len(sitting.moves))
        # Neither NUL nor a lone surrogate can be stored or printed everywhere.
        data = text[: self.room + 1].replace("\0", "\\0").encode(errors="backslashreplace")
        self.messages.append(Message(*where, level, data[: self.room].decode(errors="ignore")))
        self.room -= len(data) + 1
        if self.room < 0:
            self.messages.append(Message(*where, 1, f"[log cut at {self._size:,} bytes]"))
            self.level = self.room = 0

    def text(self) -> str:
        return "".join(f"{message.text}\n" for message in self.messages)
