"""Turns a source file into text, however an editor saved it."""

import math
import re

from charset_normalizer import CharsetMatch, from_bytes
from charset_normalizer.utils import iana_name

_LINE_END, _STRAY_MARKS = re.compile(r"\r\r\n|\r\n?"), re.compile("(?m)^\ufeff+")
_CODING_LINE = re.compile(rb"(?:[^\r\n]*[\r\n]+)??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)")


def decode_source(data: bytes) -> str:
    r"""The text, with plain line endings and without byte-order marks or DOS's end-of-file mark.

    >>> decode_source("suit = '♣'\r\n".encode("utf-16"))
    "suit = '♣'\n"
    """
    line = _CODING_LINE.match(data[:1000])
    named = iana_name(line[1].decode(), strict=False) if line else "cp1252"
    # UTF-8 goes before the coding line, which an editor leaves as it was when it converts a file.
    ranks = {"latin_1": 4, "cp1252": 3, named: 2, "utf_8": 1}
    ranks |= {"utf_16": 0, "utf_32": 0, "utf_16_le": 5, "utf_16_be": 5}

    def preference(reading: CharsetMatch) -> tuple[bool, int, int]:
        text, rank = str(reading), min(ranks[name] for name in reading.could_be_from_charset)
        # UTF-16 read as bytes is full of NULs, and in the wrong byte order it has no lines.
        return text.rstrip("\0").count("\0") > len(text) // 20, rank, -text.count("\n")

    # The library's own ranking is tuned to prose, and misreads UTF-8 that is rich in symbols. So
    # it gives every reading that is valid, and the manual's order chooses.
    readings = from_bytes(
        data,
        cp_isolation=list(ranks),
        threshold=math.inf,
        language_threshold=math.inf,
        preemptive_behaviour=False,
    )
    text = str(min(readings, key=preference))
    return _STRAY_MARKS.sub("", _LINE_END.sub("\n", text)).rstrip("\x1a\0")
