"""Says where in an author's own files something went wrong."""

import re
from collections.abc import Iterable
from traceback import walk_tb
from typing import TypeAlias

from referee.bots.importer import Importer
from referee.errors import FoulError, FoulKind

Frames: TypeAlias = Iterable[tuple[str, int, str]]
"""File, line and function of each call, the outermost first."""

_FRAMES_SHOWN = 20
_PYTHON_2 = re.compile(r"""^\s*(print\s+[^\s(=]|exec\s+["'\w]|except\s+[\w.]+\s*,\s*\w+\s*:)|<>""")


def locate(importer: Importer, file: str, line: int | None) -> str:
    return importer.program.place(file.removeprefix(f"{importer.root}/"), line)


def foul_at(importer: Importer, kind: FoulKind, cause: str, frames: Frames) -> FoulError:
    """A foul placed at the innermost of the bot's own frames, with those frames as traceback."""
    own = [frame for frame in frames if importer.owns(frame[0])][-_FRAMES_SHOWN:]
    if not own:
        return FoulError(kind, cause)
    lines = {file: importer.text(file).split("\n") for file in {frame[0] for frame in own}}
    traceback = "".join(
        f"  {locate(importer, file, line)}, in {function}\n"
        f"    {''.join(lines[file][line - 1 : line]).strip()[:200]}\n"
        for file, line, function in own
    )
    return FoulError(kind, f"{locate(importer, *own[-1][:2])}: {cause}", traceback)


def foul_for(importer: Importer, error: BaseException) -> FoulError:
    if isinstance(error, SyntaxError) and importer.owns(error.filename or ""):
        return _syntax_foul(importer, error)
    kind: FoulKind = "crash"
    if isinstance(error, MemoryError):
        kind, cause = "memory", "went over the memory limit"
    elif isinstance(error, SystemExit):
        cause = "exited; a bot must return from each callback"
    elif hasattr(error, "foul_kind"):
        # The sandbox refuses some things with an ordinary error, which honest code may catch.
        kind, cause = error.foul_kind, str(error)
    else:
        cause = f"{type(error).__name__}: {_text_of(error)}".removesuffix(": ")
    frames = (
        (frame.f_code.co_filename, line or 0, frame.f_code.co_name)
        for frame, line in walk_tb(error.__traceback__)
    )
    return foul_at(importer, kind, cause, frames)


def _text_of(error: BaseException) -> str:
    try:
        return str(error)[:1000]
    except BaseException:  # `__str__` is the bot's code too.
        return ""


def _syntax_foul(importer: Importer, error: SyntaxError) -> FoulError:
    file, line = error.filename or "", error.lineno or 1
    text = "".join(importer.text(file).split("\n")[line - 1 : line])
    hint = " (this looks like Python 2; bots are Python 3)" if _PYTHON_2.search(text) else ""
    cause = f"{type(error).__name__}: {error.msg}{hint}"
    return foul_at(importer, "crash", cause, [(file, line, "<module>")])
