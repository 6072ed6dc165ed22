"""The loop that the dispatcher and the scheduler share."""

import logging
import time
from collections.abc import Callable

from ladder.storage.changes import ChangeWatch
from ladder.storage.database import Database

log = logging.getLogger(__name__)

TICK_SECONDS = 0.1
SWEEP_SECONDS = 1


class Task:
    """Work that is tried again after an error. An error that repeats is logged only once."""

    def __init__(self, name: str, work: Callable[[], object]) -> None:
        self.name, self._work = name, work
        self.error: str | None = None

    def attempt(self) -> bool:
        """Whether it succeeded."""
        last, self.error = self.error, None
        try:
            self._work()
        except Exception as error:
            self.error = f"{type(error).__name__}: {error}".partition("\n")[0]
            if self.error != last:
                log.error("%s failed, and will be tried again: %s", self.name, self.error)
        if last and not self.error:
            log.info("%s works again", self.name)
        return not self.error


class Trigger:
    """Says when to look at the database: after a commit, and once a second for deadlines."""

    def __init__(self, database: Database) -> None:
        self._watch = ChangeWatch(database)
        self._next_sweep = 0.0
        self.is_sweep = False

    def is_due(self) -> bool:
        self.is_sweep = time.monotonic() >= self._next_sweep
        if self.is_sweep:
            self._next_sweep = time.monotonic() + SWEEP_SECONDS
        return self._watch.changed() or self.is_sweep

    def close(self) -> None:
        self._watch.close()
