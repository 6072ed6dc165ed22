"""Lets a benchmark run on SQLite, or on a PostgreSQL server that it starts for itself."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager

from tests.servers import postgres


def add_database_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--postgresql", action="store_true", help="in place of SQLite")


@contextmanager
def database_url(given: argparse.Namespace) -> Iterator[str]:
    """Of an empty database. The server is the tests', which does not wait for the disk."""
    if not given.postgresql:
        yield ""
        return
    with postgres() as server:
        yield server.new_database()
