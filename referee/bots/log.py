"""The referee's end of a bot's log."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from referee.player import Sitting

DEFAULT_LOG_BYTES = 64 * 1024
_CUT = "[log cut at "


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
            self.messages.append(Message(*where, 1, f"{_CUT}{self.room:,} bytes]"))

    def text(self) -> str:
        return "".join(f"{message.text}\n" for message in self.messages)


class LogByGame(Log):
    """Gives each game `size` bytes of its own. `only` is the one deal and rotation to keep."""

    def __init__(
        self, level: int, size: int, games_in_a_leg: int, only: tuple[int, int] | None = None
    ) -> None:
        super().__init__(level, size * (games_in_a_leg + 1))
        self._size, self._only = size, only
        self._games: dict[tuple[int, int], Log] = {}
        self._written: Counter[int] = Counter()

    def add(self, sitting: Sitting, level: int, text: str) -> None:
        game = sitting.deal, sitting.rotation
        if game not in self._games:
            self._games[game] = Log(self.level, self._size)
            self._games[game].messages = self.messages
        if self._only in (None, game):
            self._games[game].add(sitting, level, text)
        # Past `room` the bot's process falls silent, which must not pass for having nothing to say.
        self._written[sitting.rotation] += len(text) + 1
        if self._written[sitting.rotation] > self.room:
            del self._written[sitting.rotation]
            where = self._only or game
            self.messages.append(Message(*where, 0, 1, f"{_CUT}{self.room:,} bytes in one leg]"))


def where_cut(messages: Sequence[Message]) -> Message | None:
    """The note that ends a log which ran out of room."""
    return messages[-1] if messages and messages[-1].text.startswith(_CUT) else None
