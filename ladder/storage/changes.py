"""Tells whether anything was committed, at a small part of the cost of looking for work."""

from sqlalchemy import PoolProxiedConnection

from ladder.storage.database import Database

_MARKS = {
    # It moves when another connection commits, so it means something on one connection only.
    "sqlite": "PRAGMA data_version",
    # It moves when any transaction on the server that wrote has ended.
    "postgresql": "SELECT pg_current_snapshot()::text",
}


class ChangeWatch:
    """May report a change that is none, but never misses one."""

    def __init__(self, database: Database) -> None:
        self._engine = database.engine
        self._connection: PoolProxiedConnection | None = None
        self._mark: object = None

    def changed(self) -> bool:
        """Since the last call. While the database is away, always."""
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
