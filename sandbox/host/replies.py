"""Parses what a child sends, all of which is hostile."""

import json
from typing import Any

from sandbox.errors import ProgramError
from sandbox.protocol import ANSWER, FAULT, FAULT_KINDS, IMPORT, MAX_REPLY_BYTES, MESSAGE, QUESTION

_MAX_FAULT_TEXT = 8000
_MAX_DEPTH = 100


def tampered(how: str) -> ProgramError:
    return ProgramError("forbidden", f"wrote to the referee's pipe: {how}")


def _no_constant(name: str) -> None:
    raise ValueError(name)


_decode = json.JSONDecoder(parse_constant=_no_constant).raw_decode


class ReplyParser:
    def __init__(self) -> None:
        self.unfinished = bytearray()

    def feed(self, chunk: bytes) -> list[bytes]:
        """The lines that this chunk completes."""
        *lines, rest = chunk.split(b"\n")
        if lines and self.unfinished:
            lines[0] = bytes(self.unfinished) + lines[0]
            self.unfinished.clear()
        self.unfinished += rest
        if len(self.unfinished) > MAX_REPLY_BYTES or (lines and len(lines[0]) > MAX_REPLY_BYTES):
            raise tampered(f"a reply of more than {MAX_REPLY_BYTES:,} bytes")
        return lines


def parse_reply(line: bytes) -> tuple[bytes, Any]:
    """The tag and a value of the shape that the tag promises. Raises a reported fault."""
    try:
        tag, (value, end) = line[:1], _decode(line.decode("ascii"), 1)
        if end < len(line):
            raise ValueError("more follows the value")
    except (ValueError, RecursionError):
        raise tampered("a reply that cannot be read") from None
    if len(line) > 2 * _MAX_DEPTH and _too_deep(line, value):
        raise tampered(f"a reply that is nested over {_MAX_DEPTH} deep")
    if tag == ANSWER or (tag in (IMPORT, QUESTION) and type(value) is str):
        return tag, value
    shape = list(map(type, value)) if type(value) is list else None
    if tag == MESSAGE and shape == [int, str] and 1 <= value[0] <= 9:
        return tag, value
    if tag == FAULT and shape == [str, str, str] and value[0] in FAULT_KINDS:
        error = ProgramError(value[0], storable(value[1]))
        error.traceback, error.reported = storable(value[2]), True
        raise error
    raise tampered("a reply of an unknown shape")


def _too_deep(line: bytes, value: Any) -> bool:
    """What the decoder can just read could still exhaust the stack of whoever looks at it next."""
    if line.count(b"[") + line.count(b"{") <= _MAX_DEPTH:
        return False
    level = [value]
    for _ in range(_MAX_DEPTH):
        level = [
            part
            for item in level
            for part in (
                item.values() if type(item) is dict else item if type(item) is list else ()
            )
            if type(part) in (list, dict)
        ]
    return bool(level)


def storable(text: str) -> str:
    """Cut to size, without the NULs and lone surrogates that a database would refuse."""
    return text[:_MAX_FAULT_TEXT].replace("\0", "\\0").encode(errors="backslashreplace").decode()
