"""A child's end of its pipes. It binds the real functions here, before the guard replaces them."""

from json import JSONEncoder
from os import _exit, read, write
from pickle import loads
from typing import Any, NoReturn

from sandbox.protocol import (
    ANSWER,
    FAULT,
    LENGTH,
    MAX_REPLY_BYTES,
    QUICK_ANSWERS,
    REPLIES_FD,
    REQUESTS_FD,
)

_encode = JSONEncoder(separators=(",", ":"), check_circular=False).encode
_OUT_OF_MEMORY = FAULT + b'["memory","went over the memory limit",""]\n'
_MAX_FAULT_TEXT = 8000


def receive() -> Any:
    # Most requests fit the first read, which is small enough for Python's fast allocator.
    data = read(REQUESTS_FD, 448)
    if len(data) < LENGTH.size:
        _exit(0)
    missing = LENGTH.unpack_from(data)[0] + LENGTH.size - len(data)
    if not missing:
        return loads(data[LENGTH.size :])
    parts = [data[LENGTH.size :]]
    while missing > 0:
        parts.append(read(REQUESTS_FD, min(missing, 65536)) or _exit(0))
        missing -= len(parts[-1])
    return loads(b"".join(parts))


def send(tag: bytes, value: object) -> None:
    line = b"%s%s\n" % (tag, _encode(value).encode())
    if len(line) > MAX_REPLY_BYTES:
        fail("illegal_move", f"returned more than {MAX_REPLY_BYTES:,} bytes")
    while line:
        line = line[write(REPLIES_FD, line) :]


def answer(value: Any) -> None:
    if (value is None or type(value) is int) and value in QUICK_ANSWERS:
        write(REPLIES_FD, QUICK_ANSWERS[value])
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
