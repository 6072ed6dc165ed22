"""A module's standard streams: questions in, and moves and log lines out."""

from collections.abc import Callable

from referee.errors import FoulError

LONGEST_LINE = 64 * 1024
_MOVE = b"move "


class Console:
    """`exchange` hands over the last answer, if there was a question, and waits for the next."""

    def __init__(self, exchange: Callable[[str | None], bytes], log: Callable[[str], None]) -> None:
        self._exchange, self._log = exchange, log
        self._unread = b""
        self._unfinished = {1: b"", 2: b""}
        self._answer: str | None = None
        self.was_asked = False

    def read(self, size: int, may_wait: bool = True) -> bytes:
        """An answer goes out only here, so a bot never runs while another is asked."""
        if size and may_wait and not self._unread:
            if self.was_asked and self._answer is None:
                raise FoulError("illegal_move", self._why_no_answer())
            answer, self._answer = self._answer, None
            self._unread, self.was_asked = self._exchange(answer), True
        data, self._unread = self._unread[:size], self._unread[size:]
        return data

    def _why_no_answer(self) -> str:
        if self._unfinished[1].startswith(_MOVE):
            return "read the next question without ending its answer with a newline"
        return (
            "read the next question before it answered; print a line that begins with "
            '"move " to the standard output, and flush it'
        )

    def write(self, stream: int, data: bytes) -> None:
        text = self._unfinished[stream] + data
        lines = text.split(b"\n")
        if len(text) > LONGEST_LINE and max(map(len, lines)) > LONGEST_LINE:
            self._unfinished[stream] = b""
            raise FoulError("illegal_move", f"printed a line of more than {LONGEST_LINE:,} bytes")
        self._unfinished[stream] = lines.pop()
        for line in lines:
            if stream != 1 or not line.startswith(_MOVE):
                self._log(line.decode(errors="replace").removesuffix("\r"))
            elif self._answer is None and self.was_asked:
                self._answer = line[len(_MOVE) :].decode(errors="replace").strip()
            else:
                raise FoulError("illegal_move", "printed a move when none was asked for")

    def finish(self) -> None:
        """The module has stopped, and its last words may lack a newline."""
        for text in filter(None, self._unfinished.values()):
            self._log(text.decode(errors="replace"))
