"""Detects whether anything was committed, which is much cheaper than querying for work."""

from sqlalchemy import PoolProxiedConnection

from ladder.storage.database import Database

_MARKS = {
    # This changes when another connection commits. Only values from one connection compare.
    "sqlite": "PRAGMA data_version",
    # This changes whenever a transaction that wrote ends, anywhere on the server.
    "postgresql": "SELECT pg_current_snapshot()::text",
}


class ChangeWatch:
    """May report a change when there was none, but never misses one."""

    def __init__(self, database: Database) -> None:
        self._engine = database.engine
        self._connection: PoolProxiedConnection | None = None
        self._mark: object = None

    def changed(self) -> bool:
        """Whether anything changed since the last call. Always true during an outage."""
        last = self._mark
        try:
            self._connection = self._connection or self._engine.raw_connection()
            cursor = self._connection.cursor()
            cursor.execute(_MARKS[self._engine.dialect.name])
            self._mark = cursor.fetchall()
            self._connection.rollback()
        except self._engine.dialect.loaded_dbapi.Error:
            self.close()
            return True
        return self._mark != last

    def close(self) -> None:
        connection, self._connection, self._mark = self._connection, None, None
        if connection:
            connection.invalidate()
