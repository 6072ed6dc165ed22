"""Reads a stored record from its start, no further than needed. A long one has a gigabyte."""

import sqlite3
import zlib
from collections.abc import Iterator

from sqlalchemy import LargeBinary, func, select

from ladder.errors import NotFoundError
from ladder.matches.models import StoredRecord
from ladder.storage.database import Database

_PIECE_BYTES = 128 * 1024
_SLICE_BYTES = 1024 * 1024


def record_in_pieces(database: Database, match_id: int) -> Iterator[bytes]:
    """Yields a finished match's record. A slow reader holds no connection to the database."""
    inflater, start = zlib.decompressobj(), 0
    while not inflater.eof:
        if not (deflated := _slice(database, match_id, start)):
            raise NotFoundError(f"match {match_id} is old, and this server has dropped its record")
        start += len(deflated)
        while piece := inflater.decompress(deflated, _PIECE_BYTES):
            deflated = inflater.unconsumed_tail
            yield piece


def _slice(database: Database, match_id: int, start: int) -> bytes | None:
    stored = StoredRecord.match_id == match_id
    with database.engine.connect() as connection:
        driver = connection.connection.driver_connection
        if not isinstance(driver, sqlite3.Connection):
            part = func.substr(StoredRecord.content, start + 1, _SLICE_BYTES, type_=LargeBinary)
            return connection.scalar(select(part).where(stored))
        if connection.scalar(select(StoredRecord.match_id).where(stored)) is None:
            return None
        # SQLite's substr would load the whole value.
        with driver.blobopen("records", "content", match_id, readonly=True) as blob:
            blob.seek(start)
            return blob.read(_SLICE_BYTES)
