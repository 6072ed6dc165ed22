"""Turns a CSV or .xlsx file into rows of text."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypeAlias

from ladder.errors import TooLargeError
from referee.bots.limits import MIB
from referee.bots.source import decode_source
from referee.errors import InputError

Rows: TypeAlias = list[tuple[int, list[str]]]
"""The rows that are not empty, each with its number in the file."""

MOST_BYTES = 2 * MIB
_MOST_UNPACKED_BYTES = 16 * MIB
_MOST_ROWS = 20_000
_MOST_COLUMNS = 60
"""A gradebook says who a student is in its first columns, and may have hundreds after them."""


def readings(content: bytes) -> dict[str, Rows]:
    """A workbook's sheets by name, or a CSV file as each separator would split it."""
    if len(content) > MOST_BYTES:
        raise TooLargeError("a roster's file is at most 2 MiB")
    if content.startswith(b"PK\x03\x04"):
        return _sheets(content)
    text = decode_source(content)
    if "\0" in text or text.startswith("%PDF"):
        raise InputError("the roster is not CSV or .xlsx; save it as one of those")
    found = {}
    for separator in ",;\t|":
        try:
            rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
            found[separator] = _tidy(rows)
        except csv.Error as error:
            raise InputError(f"the roster is not valid CSV: {error}") from None
    return found


def _sheets(content: bytes) -> dict[str, Rows]:
    from openpyxl import load_workbook  # Slow to import, and seldom needed.

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_UNPACKED_BYTES:
                raise TooLargeError("the workbook unpacks to over 16 MiB; save the roster as CSV")
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return {sheet.title: _tidy(_cells(sheet)) for sheet in shown[:20]}
    except InputError:
        raise
    except Exception:  # openpyxl has no error of its own for a damaged file.
        raise InputError("the roster is damaged, or is not .xlsx; save it as CSV") from None


def _cells(sheet: Any) -> Iterator[Iterable[str]]:
    sheet.reset_dimensions()  # Some programs state a size that leaves rows out.
    for row in sheet.iter_rows(max_col=_MOST_COLUMNS, max_row=_MOST_ROWS):
        yield map(_shown_text, row)


def _shown_text(cell: Any) -> str:
    """An id stored as a number keeps the zeros that its format shows."""
    value = cell.value
    if type(value) in (int, float) and value == int(value):
        width = len(cell.number_format) if re.fullmatch("0+", cell.number_format or "") else 0
        return f"{int(value):0{width}}"
    return "" if value is None else str(value)


def _tidy(rows: Iterable[Iterable[str]]) -> Rows:
    found = []
    for number, row in enumerate(rows, 1):
        if any(cells := list(map(_tidy_cell, islice(row, _MOST_COLUMNS)))):
            found.append((number, cells))
        if len(found) >= _MOST_ROWS:
            raise TooLargeError(f"a roster's file has fewer than {_MOST_ROWS:,} rows")
    return found


def _tidy_cell(text: str) -> str:
    """
    >>> _tidy_cell(' ="0012" '), _tidy_cell("'0012"), _tidy_cell("'t Hart")
    ('0012', '0012', "'t Hart")
    """
    text = unicodedata.normalize("NFC", re.sub("[\u200b\u200e\u200f\ufeff]", "", text)).strip(
        " \t\n\xa0"
    )
    # These are the two ways to make a spreadsheet keep an id's zeros.
    kept = re.fullmatch(r"""="(.*)"|'(\d+)""", text)
    return (kept[1] or kept[2] or "") if kept else text
