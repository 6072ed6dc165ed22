"""Connections, transactions and migrations, alike on SQLite and PostgreSQL."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, create_engine, event, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError
from sqlalchemy.orm import Session

from ladder import models  # noqa: F401 (loads every feature's models)
from ladder.settings import Settings
from ladder.storage.sqlite_versions import require_recent_sqlite
from referee.errors import InputError

MIGRATIONS = Path(__file__).parent.parent / "migrations"
SQLITE_FILE = "cardhall.db"
_CLOCKS = {
    "sqlite": "SELECT (julianday('now') - 2440587.5) * 86400",
    "postgresql": "SELECT extract(epoch FROM clock_timestamp())",
}
_MIGRATION_LOCK = 0xCA4D
# Without these, a connection to a machine that has vanished would hang for a quarter of an hour.
_POSTGRESQL_TIMEOUTS = {"connect_timeout": 10, "keepalives_idle": 10, "tcp_user_timeout": 30_000}
_STALLED_WRITER_SECONDS = 30


def _no_user() -> None:
    return None


class Database:
    """Make one in each process: connections must not cross a fork.

    `current_user_id` returns the id of the user who is making the current request, or None.
    """

    def __init__(
        self, settings: Settings, current_user_id: Callable[[], int | None] = _no_user
    ) -> None:
        self.settings = settings
        self._info = {"current_user_id": current_user_id, "settings": settings}
        url = _url(settings)
        sqlite = url.get_backend_name() == "sqlite"
        if sqlite:
            require_recent_sqlite()
        self.name = str(url.difference_update_query(["password", "sslpassword"]))
        """Its URL without the password."""
        self.engine = create_engine(
            url,
            connect_args={"timeout": 30} if sqlite else _POSTGRESQL_TIMEOUTS,
            # A connection beyond `pool_size` is closed after each use, and opening one is slow.
            pool_size=15,
            max_overflow=3,
            pool_use_lifo=True,  # The connection that was used last has its statements prepared.
            pool_pre_ping=not sqlite,
            hide_parameters=True,  # They would put sources and hashes into the log.
        )
        if sqlite:
            event.listen(self.engine, "connect", _prepare_sqlite)
            event.listen(self.engine, "begin", _begin_sqlite)
        else:
            event.listen(self.engine, "begin", _begin_postgresql)
        self._writer = self.engine.execution_options(writes=True)

    def read(self) -> Session:
        return Session(self.engine, info=self._info)

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction. Keep it short, because on SQLite it blocks every other writer."""
        session = Session(self._writer, expire_on_commit=False, info=self._info)
        with session, session.begin():
            yield session

    def migrate(self) -> None:
        """Bring the schema up to date. Several processes may try at once."""
        with self.reporting_errors(), self._writer.begin() as connection:
            if connection.dialect.name == "postgresql":
                connection.execute(text(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"))
            _known_schema(connection)
            config = _migrations()
            config.attributes["connection"] = connection
            command.upgrade(config, "head")

    def schema(self) -> str | None:
        """The schema's revision, or None if the database is empty.

        A newer one raises InputError.
        """
        with self.reporting_errors(), self.engine.connect() as connection:
            return _known_schema(connection)

    @contextmanager
    def reporting_errors(self) -> Iterator[None]:
        """Turns a database error into an InputError, which a command prints as one line."""
        try:
            yield
        except DBAPIError as error:
            raise InputError(f"cannot use the database {self.name}: {cause(error)}") from None

    def close(self) -> None:
        self.engine.dispose()


@cache
def latest_schema() -> str | None:
    return ScriptDirectory.from_config(_migrations()).get_current_head()


def _migrations() -> Config:
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def _known_schema(connection: Connection) -> str | None:
    found = MigrationContext.configure(connection).get_current_revision()
    scripts = ScriptDirectory.from_config(_migrations()).walk_revisions()
    if found is not None and found not in {script.revision for script in scripts}:
        raise InputError(
            f"the database is from a newer Cardhall (schema {found}); upgrade this one"
        )
    return found


def outage(error: DBAPIError) -> str | None:
    """Why the database is unavailable, in words safe to show anyone. None if the error is a bug."""
    state = getattr(error.orig, "sqlstate", None) or getattr(error.orig, "sqlite_errorname", "")
    for words, states in [
        ("its disk is full", ("53100", "SQLITE_FULL")),
        ("its disk is full or failing", ("58", "SQLITE_IOERR", "SQLITE_CANTOPEN")),
        ("it is too busy", ("40", "53", "55P03", "SQLITE_BUSY", "SQLITE_PROTOCOL")),
        ("it takes no changes", ("25006", "SQLITE_READONLY")),
        ("it cannot be reached", ("08", "57", "25P03")),
    ]:
        if str(state).startswith(states):
            return words
    unreachable = error.connection_invalidated or (
        isinstance(error, OperationalError) and not state
    )
    return "it cannot be reached" if unreachable else None


def settings_of(session: Session) -> Settings:
    settings: Settings = session.info["settings"]
    return settings


def cause(error: DBAPIError) -> str:
    return str(error.orig).partition("\n")[0]


def current_user_id(session: Session) -> int | None:
    user_id: int | None = session.info["current_user_id"]()
    return user_id


def serves_visitors(session: Session) -> bool:
    """False in workers, schedulers and admin commands, from which nothing is hidden."""
    return session.info["current_user_id"] is not _no_user


def now(session: Session) -> float:
    """The database's clock, which all machines share."""
    connection = session.connection()
    return float(connection.exec_driver_sql(_CLOCKS[connection.dialect.name]).scalar_one())


def _url(settings: Settings) -> URL:
    if not settings.database_url:
        return URL.create("sqlite", database=str(settings.data_folder() / SQLITE_FILE))
    try:
        url = make_url(settings.database_url)
        if url.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
            return url.set(drivername="postgresql+psycopg")
        if url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
            return url
    except (ArgumentError, ValueError):
        pass
    raise InputError("CARDHALL_DATABASE_URL must be postgresql://USER@HOST/NAME or sqlite:///FILE")


def _prepare_sqlite(connection: Any, record: object) -> None:
    connection.isolation_level = None  # `_begin_sqlite` starts the transactions.
    for pragma in ("journal_mode = WAL", "foreign_keys = ON", "synchronous = FULL"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    if connection.get_execution_options().get("writes"):
        # Take the write lock now: upgrading a read lock later fails at once if another holds it.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        # This touches no file, so it has no error for SQLAlchemy to translate.
        connection.connection.cursor().execute("BEGIN")


def _begin_postgresql(connection: Connection) -> None:
    # A writer that is frozen would otherwise hold its locks, and the whole ladder, for ever.
    if connection.get_execution_options().get("writes"):
        connection.exec_driver_sql(
            f"SET LOCAL idle_in_transaction_session_timeout = '{_STALLED_WRITER_SECONDS}s'"
        )
