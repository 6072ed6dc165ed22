"""Connections, transactions and migrations, alike on SQLite and PostgreSQL."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.orm import Session

from ladder.settings import Settings
from referee.errors import InputError

MIGRATIONS = Path(__file__).parent / "migrations"
SQLITE_FILE = "cardhall.db"
_CLOCKS = {
    "sqlite": "SELECT (julianday('now') - 2440587.5) * 86400",
    "postgresql": "SELECT extract(epoch FROM clock_timestamp())",
}
_MIGRATION_LOCK = 0xCA4D


class Database:
    """Make one in each process: connections must not cross a fork.

    `asker` gives the id of the user, if any, for whom a session is working at that moment.
    """

    def __init__(self, settings: Settings, asker: Callable[[], int | None] = lambda: None) -> None:
        self._info = {"asker": asker}
        url = _url(settings)
        sqlite = url.get_backend_name() == "sqlite"
        self.engine = create_engine(
            url,
            connect_args={"timeout": 30} if sqlite else {"connect_timeout": 10},
            pool_pre_ping=not sqlite,
            hide_parameters=True,  # They would put sources and hashes into the log.
        )
        if sqlite:
            event.listen(self.engine, "connect", _prepare_sqlite)
            event.listen(self.engine, "begin", _begin_sqlite)
        self._writer = self.engine.execution_options(writes=True)

    def read(self) -> Session:
        return Session(self.engine, info=self._info)

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction. Keep it short: on SQLite it shuts out every other writer."""
        session = Session(self._writer, expire_on_commit=False, info=self._info)
        with session, session.begin():
            yield session

    def migrate(self) -> None:
        """Bring the schema up to date. Several processes may try at once."""
        from alembic import command
        from alembic.config import Config
        from alembic.migration import MigrationContext
        from alembic.script import ScriptDirectory

        config = Config()
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
        try:
            with self._writer.begin() as connection:
                if connection.dialect.name == "postgresql":
                    connection.execute(text(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})"))
                found = MigrationContext.configure(connection).get_current_revision()
                if found is not None and found not in known:
                    raise InputError(
                        f"the database is from a newer Cardhall (schema {found}); upgrade this one"
                    )
                config.attributes["connection"] = connection
                command.upgrade(config, "head")
        except DBAPIError as error:
            raise InputError(
                f"cannot open the database {self.engine.url}: {cause(error)}"
            ) from None

    def close(self) -> None:
        self.engine.dispose()


def cause(error: DBAPIError) -> str:
    return str(error.orig).partition("\n")[0]


def asker(session: Session) -> int | None:
    user_id: int | None = session.info["asker"]()
    return user_id


def now(session: Session) -> float:
    """The database's clock, which all machines share."""
    return float(session.execute(text(_CLOCKS[session.get_bind().dialect.name])).scalar_one())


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
    connection.isolation_level = None  # We say BEGIN ourselves.
    for pragma in ("journal_mode = WAL", "foreign_keys = ON", "synchronous = FULL"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    # A reader that turns writer fails at once, whatever the busy timeout.
    writes = connection.get_execution_options().get("writes")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writes else "BEGIN")
