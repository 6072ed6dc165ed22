"""Records the SQL statements that a piece of code runs."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Engine, event


@contextmanager
def noting_queries() -> Iterator[list[object]]:
    queries = list[object]()

    def note(*details: object) -> None:
        queries.append(details)

    event.listen(Engine, "before_cursor_execute", note)
    try:
        yield queries
    finally:
        event.remove(Engine, "before_cursor_execute", note)


def becomes_false(changed):
    """PostgreSQL's own housekeeping may count as a change."""
    return any(not changed() for _ in range(10))
