"""Refuses a function that is not allowed, by its name and line. Runs in a child.

The compiled image shows which functions are really called. The preprocessed text adds the lines,
and the calls that the optimiser dropped or rewrote. This is for good messages; the kernel is the
wall.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from sandbox.c.loaded import library_address
from sandbox.c.names import CALLABLE, LINKABLE, SOURCE_FOLDER, as_written
from sandbox.errors import ProgramError

_LINE_MARK = re.compile(rb'^# (\d+) "(.*)".*\n', re.MULTILINE)
_ESCAPE = re.compile(rb"\\(?:([0-3][0-7]{2})|(.))")
_TOKEN = re.compile(
    r"""
    "(?:[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.)*+' | ^\#.*
    | (?:\.|->)\s*+[A-Za-z_]\w*+
    | (?<![\w$])(?P<name>[A-Za-z_$][\w$]*+)
    | (?P<mark>[(){};\n])
    """,
    re.VERBOSE | re.MULTILINE,
)
_OPENS_CALL = re.compile(r"\s*+\(")
_BUILT_IN = {"__builtin_alloca": "alloca", "alloca": "alloca"}
_NAMES_SHOWN = 10


class _Place(NamedTuple):
    file: str = ""
    line: int = 0


class Mentions:
    """Where the author's own lines name things."""

    def __init__(self, preprocessed: bytes) -> None:
        self._first: dict[str, _Place] = {}
        self._calls: dict[str, _Place] = {}
        self._own: set[str] = set()
        text, lines = _own_text(preprocessed)
        row = braces = parentheses = 0
        declared = ""
        for token in _TOKEN.finditer(text):
            name, mark = token["name"], token["mark"]
            if name:
                self._first.setdefault(name, lines[row])
                if not _OPENS_CALL.match(text, token.end()):
                    self._own.add(name)  # a variable, perhaps one that points to a function
                elif braces:
                    self._calls.setdefault(name, lines[row])
                elif not parentheses and not name.startswith("__attribute"):
                    declared = name
                else:
                    self._own.add(name)
            elif mark == "\n":
                row += 1
            elif mark:
                braces += (mark == "{") - (mark == "}")
                parentheses += (mark == "(") - (mark == ")")
                # A prototype ends here with a semicolon or a comma, and a definition does not.
                if mark == ")" and not parentheses and declared:
                    if not text[token.end() : token.end() + 80].lstrip().startswith((";", ",")):
                        self._own.add(declared)
                    declared = ""

    def place_of(self, name: str) -> _Place:
        return self._calls.get(name) or self._first.get(name, _Place())

    def refused_calls(self) -> Iterator[str]:
        for name in self._calls:
            outside = name not in CALLABLE and name not in self._own
            if outside and (name in _BUILT_IN or library_address(name)):
                yield name


def _own_text(preprocessed: bytes) -> tuple[str, list[_Place]]:
    """The text without that of our headers and the system's, and the place of each line."""
    parts = _LINE_MARK.split(preprocessed)
    texts, places = list[bytes](), list[_Place]()
    for line, quoted, text in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        file = _ESCAPE.sub(_unescaped, quoted).decode(errors="replace")
        if file.startswith(SOURCE_FOLDER) or not file.endswith((".h", ">")):
            own = file.removeprefix(SOURCE_FOLDER) if file.startswith(SOURCE_FOLDER) else ""
            texts.append(text)
            places += (_Place(own, int(line) + row) for row in range(text.count(b"\n")))
    return b"".join(texts).decode(errors="replace"), [*places, _Place()]


def _unescaped(found: re.Match[bytes]) -> bytes:
    return found[2] or bytes([int(found[1], 8)])


def check_calls(file: str, mentions: Mentions) -> None:
    """Raises ProgramError."""
    _refuse(file, mentions, mentions.refused_calls())


def check_needs(file: str, mentions: Mentions, needs: Collection[str]) -> None:
    """Raises ProgramError unless all that an image needs from outside is allowed."""
    unknown = [name for name in needs if name not in LINKABLE]
    _refuse(file, mentions, map(as_written, filter(library_address, unknown)))
    if unknown:
        problem = "which is neither defined in the file nor part of ISO C"
        raise ProgramError("crash", _listed(file, mentions, unknown, problem))


def _refuse(file: str, mentions: Mentions, names: Iterable[str]) -> None:
    if listed := _listed(file, mentions, names, "which is not allowed"):
        raise ProgramError(
            "forbidden",
            f"{listed}\nA C player may use the ISO C library, except its I/O, timers and clocks. "
            "To print, call debugmsg(level, format, ...); rand() is already seeded.",
        )


def _listed(file: str, mentions: Mentions, names: Iterable[str], problem: str) -> str:
    places = sorted((mentions.place_of(name), _BUILT_IN.get(name, name)) for name in names)
    return "\n".join(
        f"{own or file}{f', line {line}' if line else ''}: uses {name[:100]}, {problem}"
        for (own, line), name in places[:_NAMES_SHOWN]
    )
