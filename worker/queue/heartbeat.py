"""Heartbeats and lease renewals, sent from a thread so that a long job does not delay them."""

import os
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from ladder.jobs import processes
from ladder.storage.database import Database


def process_name() -> str:
    return f"{os.uname().nodename}:{os.getpid()}"


def try_to_write(database: Database, change: Callable[[Session], object]) -> bool:
    """False in an outage. Use it only for changes that a later retry or a timeout makes up for."""
    with suppress(DBAPIError), database.write() as session:
        change(session)
        return True
    return False


@contextmanager
def repeating(
    database: Database, seconds: float, change: Callable[[Session], object]
) -> Iterator[None]:
    done = threading.Event()

    def repeat() -> None:
        while not done.wait(seconds):
            try_to_write(database, change)

    threading.Thread(target=repeat, daemon=True).start()
    try:
        yield
    finally:
        done.set()


@contextmanager
def registered(database: Database, role: str, lease_seconds: float) -> Iterator[None]:
    """Keeps this process listed as alive, with a heartbeat, until the block ends."""
    key = secrets.token_hex(8)

    def report(session: Session) -> None:
        seconds = processes.LEASES_UNTIL_MISSED * lease_seconds
        processes.report(session, key, process_name(), role, seconds)

    try:
        try_to_write(database, report)
        with repeating(database, lease_seconds, report):
            yield
    finally:
        try_to_write(database, lambda session: processes.leave(session, key))
