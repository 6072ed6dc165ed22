"""A note in the data folder that names the service's database, when that lies elsewhere.

The service may get its settings from a file that an admin's shell never reads. Without the note, a
command would then use whatever SQLite file was left in the folder.
"""

import os

from ladder.settings import Settings
from ladder.storage.database import Database
from referee.errors import InputError

_NOTE = "database-in-use"


def record_location(database: Database) -> None:
    settings = database.settings
    if not os.access(settings.data, os.W_OK):  # A part on another machine needs no folder.
        return
    note = settings.data / _NOTE
    if not settings.database_url:
        note.unlink(missing_ok=True)
    elif _recorded(settings) != database.name:
        try:
            note.write_text(f"{database.name}\n", encoding="utf-8")
        except OSError as error:
            raise InputError(f"cannot write {note}: {error.strerror}") from None


def require_location(settings: Settings) -> None:
    """Refuses settings that would fall back on a file which the service does not use."""
    if not settings.database_url and (name := _recorded(settings)):
        raise InputError(
            f"the service of {settings.data} uses {name}; "
            "set CARDHALL_DATABASE_URL as it is set for the service"
        )


def _recorded(settings: Settings) -> str | None:
    note = settings.data / _NOTE
    try:
        return note.read_text(encoding="utf-8").strip()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise InputError(f"cannot read {note}: {error.strerror}") from None
