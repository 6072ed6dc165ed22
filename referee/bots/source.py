"""Turns a source file into text, however an editor saved it, and the text into code."""

import codecs
import re
from contextlib import suppress
from types import CodeType
from typing import Any

# UTF-32's little-endian mark begins with UTF-16's, so it goes first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_LINE_END, _STRAY_MARKS = re.compile(r"\r\r\n|\r\n?"), re.compile("(?m)^\ufeff+")
_CODING_LINE = re.compile(rb"(?:[^\r\n]*[\r\n]+)??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)")


def decode_source(data: bytes) -> str:
    r"""The text, with plain line endings and without byte-order marks or DOS's end-of-file mark.

    >>> decode_source("suit = '♣'\r\n".encode("utf-16"))
    "suit = '♣'\n"
    """
    return _STRAY_MARKS.sub("", _LINE_END.sub("\n", _decode(data))).rstrip("\x1a\0")


def _decode(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, errors="replace")
    start = data[:400].rstrip(b"\0")
    if start.count(0) > len(start) // 4:
        big_endian = start[::2].count(0) > start[1::2].count(0)
        return data.decode("utf-16-be" if big_endian else "utf-16-le", errors="replace")
    # An editor that saves in another encoding leaves the coding line as it was. Text that is
    # valid UTF-8 is next to never anything else, so UTF-8 goes before the line's word.
    declared = _CODING_LINE.match(data[:1000])
    for encoding in ("utf-8", *([declared[1].decode()] if declared else []), "cp1252"):
        with suppress(ValueError, LookupError):
            return data.decode(encoding)
    return data.decode("latin-1")


def compile_repeatably(text: str, file: str) -> CodeType:
    """As `compile`, except that a set written out in the source keeps one order in any process.

    Python builds such a set again if the process already holds one of its strings, and that
    changes the order of items whose hashes collide.
    """
    code: CodeType = _settled(compile(text, file, "exec", dont_inherit=True))
    return code


def _settled(constant: Any) -> Any:
    if isinstance(constant, CodeType):
        return constant.replace(co_consts=tuple(map(_settled, constant.co_consts)))
    if isinstance(constant, frozenset):
        return frozenset(sorted(constant, key=hash))
    return constant
