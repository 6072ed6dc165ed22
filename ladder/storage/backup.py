"""Backups and restoring.

A backup is one SQLite file, whichever database it came from. It has the schema of a live database,
so a later version brings it up to date with the same migrations.
"""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import JSON, URL, Boolean, Connection, Table, Text, cast, column, func, select, text
from sqlalchemy import table as plain_table
from sqlalchemy.orm import Session

from ladder.accounts.models import HOUSE, Allowance, BrowserSession, User
from ladder.bots.bots import add_house_bots
from ladder.errors import ConflictError
from ladder.forms.models import Submission
from ladder.jobs.models import Job, Process, StoredPiece, WorkerVersion
from ladder.models import Base
from ladder.ratings.models import Ladder
from ladder.storage.database import Database
from referee.errors import InputError

# Restoring a session would bring back a cookie that was signed out since.
_NOT_BACKED_UP = {
    model.__tablename__
    for model in (Allowance, BrowserSession, Submission, WorkerVersion, Process, StoredPiece)
}
TABLES = [t for t in Base.metadata.sorted_tables if t.name not in _NOT_BACKED_UP]
_ROWS_AT_ONCE = 50
"""Small, because a row may hold a whole upload."""


def back_up(database: Database, path: Path) -> None:
    """Writes a snapshot of the database, which may be in use.

    The file appears only when complete.
    """
    if path.exists():
        raise InputError(f"{path} exists already; choose another name")
    with _private_file(path.parent, f"cannot write {path}") as draft:
        with closing(_database_in(draft, database)) as copy, copy.reporting_errors():
            copy.migrate()
            with database.engine.connect() as source, copy.write() as session:
                if source.dialect.name == "postgresql":
                    source.execution_options(isolation_level="REPEATABLE READ")
                _copy(source, session.connection())
        draft.rename(path)


def restore(database: Database, path: Path, replace: bool = False) -> None:
    """Restores in one transaction, so a running service sees all of the backup or none of it."""
    with _private_file(None, f"cannot copy {path}") as draft:
        shutil.copyfile(path, draft)  # Migrating must not change the backup itself.
        with closing(_database_in(draft, database)) as backup:
            with draft.open("rb") as file:
                if file.read(15) != b"SQLite format 3" or backup.schema() is None:
                    raise InputError(f"{path} is not a backup; `cardhall admin backup` writes one")
            backup.migrate()
            database.migrate()
            with backup.engine.connect() as source, database.write() as session:
                _replace_contents(source, session, replace)
    add_house_bots(database)


def _replace_contents(source: Connection, session: Session, replace: bool) -> None:
    target = session.connection()
    if postgresql := target.dialect.name == "postgresql":
        names = ", ".join(f'"{table.name}"' for table in TABLES)
        target.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
        target.execute(text(f"LOCK TABLE {names} IN EXCLUSIVE MODE"))
    if not replace and session.scalar(select(User.id).where(User.folded_name != HOUSE).limit(1)):
        raise ConflictError("this database has users; --replace discards all that it holds")
    revision = session.scalar(select(func.max(Ladder.revision))) or 0
    for table in reversed(TABLES):
        target.execute(table.delete())
    _copy(source, target)
    # No worker holds the restored jobs. New revisions make a running scheduler fit again.
    session.query(Job).filter(Job.held_until.is_not(None)).update({"held_until": 0, "lease": None})
    session.query(Job).update({"progress": 0, "seconds_used": 0})
    session.query(Ladder).update({"revision": Ladder.revision + revision + 1})
    for table in TABLES if postgresql else ():
        if (key := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, key.name)
            last = func.greatest(select(func.max(key)).scalar_subquery(), func.nextval(sequence))
            target.execute(select(func.setval(sequence, last)))


def _copy(source: Connection, target: Connection) -> None:
    for table in TABLES:
        _copy_table(table, source, target)


def _copy_table(table: Table, source: Connection, target: Connection) -> None:
    # Untyped columns copy the values as they are stored, with no decompressing or parsing.
    kinds = {c.name: Boolean if isinstance(c.type, Boolean) else None for c in table.columns}
    plain = plain_table(table.name, *(column(name, kind) for name, kind in kinds.items()))
    values = [
        cast(plain.c[c.name], Text).label(c.name) if isinstance(c.type, JSON) else plain.c[c.name]
        for c in table.columns
    ]
    rows = select(*values).order_by(*(plain.c[key.name] for key in table.primary_key))
    for some in source.execute(rows.execution_options(yield_per=_ROWS_AT_ONCE)).partitions():
        target.execute(plain.insert(), [row._asdict() for row in some])


def _database_in(path: Path, like: Database) -> Database:
    url = URL.create("sqlite", database=str(path)).render_as_string()
    return Database(like.settings.model_copy(update={"database_url": url}))


@contextmanager
def _private_file(folder: Path | None, failure: str) -> Iterator[Path]:
    """A temporary file that only its owner can read, since it will hold everyone's source."""
    try:
        with tempfile.TemporaryDirectory(prefix=".cardhall-", dir=folder) as private:
            draft = Path(os.path.abspath(private), "backup.db")
            draft.touch(0o600)
            yield draft
    except OSError as error:
        raise InputError(f"{failure}: {error.strerror}") from None
