"""A bot's end of its log: `debugmsg`, and a stream that turns `print` into messages."""

import io
import sys
from collections.abc import Callable
from typing import Any

PRINT_LEVEL = 4
MAX_LEVEL = 9


class LogSink:
    """Passes on the messages up to a level. Once the log is full, the level is set to 0."""

    def __init__(self, level: int, write: Callable[[int, str], None]) -> None:
        self.level = level
        self.write = write


# Outside a match, as in an author's own tests, messages go to the terminal.
sink = LogSink(MAX_LEVEL, lambda level, text: print(text, file=sys.stderr))


def debugmsg(level: int, format: object, *args: object) -> None:
    """Log `format % args` at a level from 1 to 9. A format that does not fit never raises."""
    if level > sink.level or sink.level < 1:
        return
    try:
        text = str(format) % args if args else str(format)
    except (TypeError, ValueError, OverflowError):
        text = " ".join(map(str, (format, *args)))
    sink.write(max(int(level), 1), text.removesuffix("\n"))


class _Bytes(io.BufferedIOBase):
    """`sys.stdout.buffer`, which authors on Windows wrap anew in order to print suits."""

    def __init__(self, text: io.TextIOBase) -> None:
        self._text = text

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def write(self, data: Any) -> int:
        self._text.write(bytes(data).decode(errors="replace"))
        return len(data)

    def close(self) -> None:
        """Does nothing, since a wrapper closes its stream when it is garbage collected."""


class PrintStream(io.TextIOBase):
    """Stands in for stdout and stderr: each line becomes a message."""

    encoding, errors, name, mode = "utf-8", "replace", "<stdout>", "w"
    line_buffering = write_through = True
    _LONGEST_LINE = 8192

    def __init__(self) -> None:
        self.unfinished = ""
        self.buffer = _Bytes(self)

    def detach(self) -> Any:
        return self.buffer

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def reconfigure(self, **settings: object) -> None:
        """Accepted because authors on Windows call it to print suits."""

    def write(self, text: str) -> int:
        if sink.level >= PRINT_LEVEL:
            lines, newline, self.unfinished = (self.unfinished + text).rpartition("\n")
            if newline:
                sink.write(PRINT_LEVEL, lines)
            if len(self.unfinished) > self._LONGEST_LINE:
                self.finish_line()
        return len(text)

    def finish_line(self) -> None:
        text, self.unfinished = self.unfinished, ""
        if text and sink.level >= PRINT_LEVEL:
            sink.write(PRINT_LEVEL, text)
