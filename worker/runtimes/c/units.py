"""Chooses which of a C player's files to compile, as its author's Makefile would."""

import posixpath
import re
from collections.abc import Mapping, Sequence

from referee.errors import FoulError

MOST_UNITS = 16
_PREFERRED = ("bot.c", "player.c")
_COMMENT = re.compile(rb"//[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_INCLUDE = re.compile(rb'(?m)^[ \t]*+#[ \t]*+include[ \t]*+"([^"\n]*)"')


def choose_units(files: Mapping[str, bytes], callbacks: Sequence[str]) -> list[str]:
    """The file with the callbacks, and then its helpers. Raises FoulError.

    Left out are a file that another includes, and one with a `main`, such as the author's tests.
    """
    code = {path: _COMMENT.sub(b" ", data) for path, data in files.items() if _is_c(path)}
    if len(code) == 1:
        return list(code)

    def names(path: str, function: str) -> bool:
        return bool(re.search(rb"\b%s\s*+\(" % function.encode(), code[path]))

    def includes(path: str) -> set[str]:
        written = {posixpath.basename(name) for name in _INCLUDE.findall(code[path])}
        return {other for other in code if posixpath.basename(other).encode() in written}

    scripts = {path for path in code if names(path, "main")}
    with_callbacks = {path for path in code if any(names(path, each) for each in callbacks)}
    if with_callbacks - scripts:
        with_callbacks -= scripts
    candidates = {path: includes(path) for path in code.keys() - (scripts - with_callbacks)}
    units = sorted(candidates.keys() - set().union(*candidates.values()))
    entries = [path for path in units if with_callbacks & {path, *candidates[path]}]
    chosen = [path for path in entries if posixpath.basename(path) in _PREFERRED] or entries
    wanted = " and ".join(callbacks)
    if not chosen:
        raise FoulError(
            "crash", f"no file defines {wanted}; looked in {', '.join(list(code)[:20])}"
        )
    if len(chosen) > 1:
        raise FoulError(
            "crash",
            f"{' and '.join(chosen[:20])} each define {wanted}; "
            f"name the one to play {_PREFERRED[0]}, or leave the others out",
        )
    units = chosen + [path for path in units if path not in entries]
    if len(units) > MOST_UNITS:
        raise FoulError("crash", f"a C player has at most {MOST_UNITS} .c files, not {len(units)}")
    return units


def _is_c(path: str) -> bool:
    return path.lower().endswith(".c")
