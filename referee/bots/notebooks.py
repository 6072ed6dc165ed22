"""A Jupyter notebook as a module: its code cells in order, less what only IPython can run."""

import ast
import json
import re
import warnings
from typing import NamedTuple

from referee.errors import InputError

_IPYTHON_LINE = re.compile(r"\s*(?:[%!?]|[\w., ]+=\s*[%!]|[\w.]+\?+\s*$)")
_MAGIC_WITH_PYTHON_BODY = re.compile(r"%%(?:time|capture|prun|(?:write)?file .*\.py\s*$)(?!it)")


class Cell(NamedTuple):
    number: int
    """Its place among all the notebook's cells, from 1."""
    lines: list[str]


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def code_cells(path: str, data: bytes) -> list[Cell]:
    """Raises InputError."""
    try:
        return [
            Cell(number, re.split(r"\r\n?|\n", "".join(cell["source"])))
            for number, cell in enumerate(json.loads(data)["cells"], 1)
            if cell["cell_type"] == "code"
        ]
    except (ValueError, TypeError, KeyError, RecursionError):
        raise InputError(
            f"{path} is damaged, or not a notebook of format 4; save it again"
        ) from None


def notebook_source(path: str, data: bytes) -> str:
    """Every line of every code cell keeps its place, so that `place_in_notebook` can find it."""
    return "".join(f"{line}\n" for cell in code_cells(path, data) for line in _python(cell.lines))


def place_in_notebook(path: str, data: bytes, line: int) -> str:
    """Where a line of `notebook_source` comes from."""
    for cell in code_cells(path, data):
        if line <= len(cell.lines):
            return f"cell {cell.number}, line {line}"
        line -= len(cell.lines)
    return "its last cell"


def _python(lines: list[str]) -> list[str]:
    """Only a line that fails to parse is a magic: within brackets or a string, `%` is Python.

    >>> _python(["!pip install numpy", "n = (7", "% 4)"])
    ['pass', 'n = (7', '% 4)']
    """
    first = next((line for line in lines if line.strip()), "")
    if first.startswith("%%") and not _MAGIC_WITH_PYTHON_BODY.match(first):
        return [""] * len(lines)
    lines = list(lines)
    while (at := _ipython_line(lines)) is not None:
        continued = lines[at].endswith("\\")
        lines[at] = lines[at].removesuffix(lines[at].lstrip()) + "pass"
        while continued and (at := at + 1) < len(lines):
            continued, lines[at] = lines[at].endswith("\\"), ""
    return lines


def _ipython_line(lines: list[str]) -> int | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse("\n".join(lines))
    except SyntaxError as error:
        at = min(error.lineno or 1, len(lines)) - 1
        return at if _IPYTHON_LINE.match(lines[at]) else None
    except ValueError:  # Compiling the whole module reports it.
        pass
    return None
