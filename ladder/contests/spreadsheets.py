"""Writes CSV files that are safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable


def write_csv(rows: Iterable[Iterable[object]], encoding: str = "utf-8-sig") -> bytes:
    """The CSV starts with a byte-order mark, because Excel misreads UTF-8 without one."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_escape_formula, row) for row in rows)
    return text.getvalue().encode(encoding)


def _escape_formula(cell: object) -> object:
    """A spreadsheet would run text that begins like a formula.

    >>> _escape_formula("=1+1"), _escape_formula("ada"), _escape_formula(-12.5)
    ("'=1+1", 'ada', -12.5)
    """
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell
