"""What Cardhall needs of the SQLite library that Python was built with."""

import sqlite3

from referee.errors import InputError

_FIRST_WITH_RETURNING = (3, 35)


def require_recent_sqlite() -> None:
    if sqlite3.sqlite_version_info < _FIRST_WITH_RETURNING:
        raise InputError(
            f"this Python has SQLite {sqlite3.sqlite_version}, and Cardhall needs 3.35 or later; "
            "use a Python with a newer SQLite, or PostgreSQL through CARDHALL_DATABASE_URL"
        )


def has_wal_reset_bug(version: tuple[int, int, int]) -> bool:
    """See https://sqlite.org/wal.html#walresetbug. Two older series got the fix as well.

    >>> [has_wal_reset_bug(v) for v in [(3, 40, 1), (3, 44, 6), (3, 45, 1), (3, 51, 2), (3, 53, 0)]]
    [True, False, True, True, False]
    """
    return version < {(3, 44): (3, 44, 6), (3, 50): (3, 50, 7)}.get(version[:2], (3, 51, 3))
