"""A job in progress, which runs for one turn at a time.

A bot keeps its memory through a leg, and a leg of slow bots takes many minutes. So between turns
the job's whole call stack waits in a greenlet, and its bots' processes are stopped.
"""

import time
from collections.abc import Callable
from typing import TypeAlias
from weakref import WeakSet

from greenlet import GreenletExit, getcurrent, greenlet
from sqlalchemy.orm import Session

from ladder.jobs.jobs import Lease
from sandbox.host.checkpoints import CHECKPOINTS, Child

Store: TypeAlias = Callable[[Session], None]
"""Stores a result. It is a separate step so that no transaction is open while bots play."""

TURN_SECONDS = 3.0
"""After this long a job is paused, as soon as the bot that is thinking has answered."""
SAVE_SECONDS = 1.5
"""A match that has played for this long since it was saved ends its turn at the end of a leg."""


class Run:
    def __init__(self, lease: Lease, work: Callable[["Run"], Store]) -> None:
        self.lease = lease
        self.is_lost = False
        """Set from another thread, when the job is cancelled or its lease has lapsed."""
        self.progress = 0.0
        self.turns = 0
        self.seconds = 0.0
        """The length of the last turn."""
        self.store: Store | None = None
        """What the last turn left to store. None if it was paused with work unsaved."""
        self._work = work
        self._processes: WeakSet[Child] = WeakSet()
        self._greenlet = greenlet(self._main)
        self._began = self.unsaved_seconds = 0.0

    @property
    def is_over(self) -> bool:
        return bool(self._greenlet.dead)

    def take_turn(self) -> None:
        """Raises whatever the work raises."""
        self._greenlet.parent = getcurrent()
        self._began, self.store = time.monotonic(), None
        self.turns += 1
        try:
            self._greenlet.switch()
        finally:
            self.seconds = time.monotonic() - self._began
            self.unsaved_seconds = 0 if self.store else self.unsaved_seconds + self.seconds

    def close(self) -> None:
        """Unwinds the work, which ends its bots."""
        self._greenlet.throw()

    def _main(self) -> None:
        CHECKPOINTS.set(self)  # Each greenlet has a context of its own.
        self.store = self._work(self)

    # The work calls the rest, from inside the greenlet.

    @property
    def should_save(self) -> bool:
        return self.unsaved_seconds + time.monotonic() - self._began >= SAVE_SECONDS

    def save(self, store: Store) -> None:
        """Ends the turn at a point from which any worker can go on, once `store` has run."""
        self.store = store
        self._end_turn()

    def checkpoint(self) -> None:
        if self.is_lost or time.monotonic() - self._began >= TURN_SECONDS:
            self._end_turn()

    def watch(self, child: Child) -> None:
        child.while_waiting = self._stop_if_lost
        self._processes.add(child)

    def _stop_if_lost(self) -> None:
        if self.is_lost:
            raise GreenletExit

    def _end_turn(self) -> None:
        assert self._greenlet.parent is not None
        for process in self._processes:
            process.set_paused(True)
        self._greenlet.parent.switch()
        for process in self._processes:
            process.set_paused(False)
