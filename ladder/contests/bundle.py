"""The files of a finished final: its results as CSV, and the bundle that lets anyone check them."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any, Literal

from pydantic import BaseModel, Field, StrictBool

from ladder.contests.schedule import LEAST_BUDGET, MOST_BUDGET
from ladder.contests.scoreboard import Finalist, Placed
from ladder.contests.spreadsheets import write_csv

MANIFEST = "final.json"


class Manifest(BaseModel):
    """The bundle's first file. The others are the records, one for each table of the schedule."""

    format: Literal[1, 2]
    method: Literal[0, 1] = 0
    """How the final was paired and scored. Format 1 has only the method 0."""
    contest: str
    game: str
    options: dict[str, StrictBool | int]
    limits: dict[str, int | float]
    seats: int = Field(ge=2)
    deals: int
    final_deals: int | None = Field(None, ge=LEAST_BUDGET, le=MOST_BUDGET)
    seed: str
    commitment: str
    entries: list[Finalist]
    """In the order of their names, which is the order that the schedule numbers them in."""
    schedule: list[tuple[int, ...]]
    standings: list[Placed]


def record_name(number: int) -> str:
    return f"records/{number:06}.json"


def results_csv(rows: Iterable[Placed]) -> bytes:
    return write_csv([Placed.model_fields, *(row.model_dump().values() for row in rows)])


class _UnseekableBuffer(io.RawIOBase):
    """A file that cannot seek, so that `zipfile` never rewrites bytes that were already sent."""

    def __init__(self) -> None:
        self.written = bytearray()

    def write(self, data: Any) -> int:
        self.written += data
        return len(data)


def zipped(files: Iterable[tuple[str, bytes | Iterable[bytes]]]) -> Iterator[bytes]:
    """Yields a zip in pieces. A file may come in pieces too, and is then never whole in memory."""
    buffer = _UnseekableBuffer()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for name, content in files:
            with archive.open(name, "w") as member:
                for piece in [content] if isinstance(content, bytes) else content:
                    member.write(piece)
                    yield bytes(buffer.written)
                    buffer.written.clear()
            archive.filelist[-1].external_attr = 0o644 << 16
    yield bytes(buffer.written)
