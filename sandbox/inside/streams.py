"""The standard streams and the null device, which a program may name without doing any I/O."""

import io
import os
import sys
from collections.abc import Callable
from typing import IO, Any, NoReturn

_NULL = (os.devnull, "nul", "NUL")
_OUTPUT = (1, 2, "/dev/stdout", "/dev/stderr")
_INPUT = (0, "/dev/stdin")


class _Device(io.RawIOBase):
    """Reads as empty, and hands what is written to a function."""

    def __init__(self, write: Callable[[bytes], object] = len) -> None:
        self._write = write

    def readable(self) -> bool:
        return True

    writable = readable

    def readinto(self, buffer: Any) -> int:
        return 0

    def write(self, data: Any) -> int:
        self._write(bytes(data))
        return len(data)


class _Keyboard(io.RawIOBase):
    name = "<stdin>"

    def __init__(self, forbid: Callable[[str], NoReturn]) -> None:
        self._forbid = forbid

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> NoReturn:
        self._forbid("read from stdin; a bot has no keyboard")


def stdin(forbid: Callable[[str], NoReturn]) -> IO[str]:
    return io.TextIOWrapper(io.BufferedReader(_Keyboard(forbid)), "utf-8")


def write_to_log(data: bytes) -> None:
    """The program may have replaced `sys.stdout`, even with a stream that leads here."""
    assert sys.__stdout__ is not None
    sys.__stdout__.write(data.decode(errors="replace"))


def standard_stream(file: Any, mode: str) -> Any:
    """What `open` gives for one of these, or None for any other file."""
    name = file if isinstance(file, int) else os.fsdecode(file)
    if name in _INPUT:
        assert sys.__stdin__ is not None
        return sys.__stdin__.buffer if "b" in mode else sys.__stdin__
    if name not in _NULL + _OUTPUT:
        return None
    device: Any = _Device(write_to_log if name in _OUTPUT else len)
    return device if "b" in mode else io.TextIOWrapper(device, "utf-8", write_through=True)
