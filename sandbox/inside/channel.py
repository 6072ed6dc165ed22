"""A child's end of its pipes. It binds the real functions here, before the guard replaces them."""

from _json import encode_basestring_ascii as _quoted
from _json import make_encoder
from collections.abc import Callable
from io import FileIO
from json import JSONEncoder
from marshal import loads as unmarshal
from os import _exit, read, write
from pickle import loads as unpickle
from typing import Any, NoReturn

from sandbox.protocol import (
    ANSWER,
    FAULT,
    HEADER,
    MAX_REPLY_BYTES,
    QUESTION,
    QUICK_ANSWERS,
    REPLIES_FD,
    REQUESTS_FD,
    SHORT_REQUEST_BYTES,
)

# What `json.dumps` builds anew at each call, which takes longer than to encode a move.
_encode = make_encoder(None, JSONEncoder().default, _quoted, None, ":", ",", False, False, True)
_OUT_OF_MEMORY = FAULT + b'["memory","went over the memory limit",""]\n'
_MAX_FAULT_TEXT = 8000
_MAX_KNOWN_LINES = 1000
_request = bytearray(SHORT_REQUEST_BYTES)
"""Set aside, since a program near its memory limit may leave no gap of this size."""
_uncopied = memoryview(_request)
_read_into: Callable[[bytearray], int]
_known_lines: dict[int | str | None, bytes] = dict(QUICK_ANSWERS.items())


def open_requests() -> None:
    """In a child that has its pipes, and not yet its walls."""
    global _read_into
    _read_into = FileIO(REQUESTS_FD, closefd=False).readinto


def receive() -> Any:
    size = _read_into(_request) or _exit(0)
    if _request[0]:
        return unmarshal(_uncopied[:size])
    missing = HEADER.unpack_from(_request)[0] + HEADER.size - size
    parts = [_uncopied[HEADER.size : size].tobytes()]
    while missing > 0:
        parts.append(read(REQUESTS_FD, min(missing, 65536)) or _exit(0))
        missing -= len(parts[-1])
    return unpickle(b"".join(parts))


def send(tag: bytes, value: object) -> None:
    line = b"%s%s\n" % (tag, "".join(_encode(value, 0)).encode())
    if len(line) > MAX_REPLY_BYTES:
        fail("illegal_move", f"returned more than {MAX_REPLY_BYTES:,} bytes")
    while line:
        line = line[write(REPLIES_FD, line) :]


def ask(question: str) -> Any:
    send(QUESTION, question)
    return receive()


def answer(value: Any) -> None:
    kind = type(value)
    if (kind is str or kind is int or value is None) and value in _known_lines:
        write(REPLIES_FD, _known_lines[value])
    elif kind is str and len(value) < 10 and len(_known_lines) < _MAX_KNOWN_LINES:
        _known_lines[value] = ANSWER + f"{_quoted(value)}\n".encode()
        write(REPLIES_FD, _known_lines[value])
    else:
        send(ANSWER, value)


def fail(kind: str, message: str, traceback: str = "") -> NoReturn:
    """Report a fault and exit, so that the program cannot catch it."""
    try:
        send(FAULT, [kind, message[:_MAX_FAULT_TEXT], traceback[-_MAX_FAULT_TEXT:]])
    except MemoryError:
        fail_for_memory()
    finally:
        _exit(1)


def fail_for_memory() -> NoReturn:
    write(REPLIES_FD, _OUT_OF_MEMORY)
    _exit(1)
