"""Reads a stored record from its start, no further than needed. A long one has hundreds of MB."""

import sqlite3
import zlib
from collections.abc import Generator, Iterator

from sqlalchemy import LargeBinary, func, select
from sqlalchemy.orm import Session

from ladder.matches.models import StoredRecord

_PIECE_BYTES = 32 * 1024
_FIRST_QUERY_BYTES = 1024 * 1024


def record_in_pieces(session: Session, match_id: int) -> Generator[bytes, None, None]:
    """Yields a finished match's record in pieces. Close the generator when you have read enough."""
    inflater = zlib.decompressobj()
    for piece in _deflated(session, match_id):
        yield inflater.decompress(piece)


def _deflated(session: Session, match_id: int) -> Iterator[bytes]:
    connection = session.connection().connection.driver_connection
    if isinstance(connection, sqlite3.Connection):
        # SQLite's substr would load the whole value.
        with connection.blobopen("records", "content", match_id, readonly=True) as blob:
            yield from iter(lambda: blob.read(_PIECE_BYTES), b"")
        return
    for span in ((1, _FIRST_QUERY_BYTES), (1 + _FIRST_QUERY_BYTES,)):
        part = func.substr(StoredRecord.content, *span, type_=LargeBinary)
        data = session.scalars(select(part).where(StoredRecord.match_id == match_id)).one()
        yield from (data[at : at + _PIECE_BYTES] for at in range(0, len(data), _PIECE_BYTES))
