"""The dispatcher: wakes workers for waiting jobs, and takes back lapsed leases.

It is a process of its own, so that no fit or final stands between a job and a worker.
"""

import time

from ladder.games.versions import jobs_of
from ladder.jobs import jobs, timers
from ladder.settings import Settings
from ladder.storage.database import Database
from referee.games import withdrawn
from worker.queue.broker import Notifier
from worker.queue.polling import SWEEP_SECONDS, Task, Trigger

_TICK_SECONDS = 0.05
_MOST_MESSAGES = 4
"""For one queue. A worker that wakes goes on until no job is left, and each tick wakes more."""


class Dispatcher:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._database = Database(settings)
        self._trigger = Trigger(self._database)
        self._notifier = Notifier(settings)
        self._sweeping = Task("sweeping", self._sweep)
        self._notifying = Task("notifying workers", self._notify)
        self._grace_until = 0.0
        self._has_just_notified = False

    def run(self) -> None:
        while True:
            self.tick()
            time.sleep(_TICK_SECONDS)

    def tick(self) -> None:
        # A busy worker may have taken the last message, so look again after sending one.
        if not (self._trigger.is_due() or self._has_just_notified):
            return
        if self._trigger.is_sweep and not self._sweeping.attempt():
            # Workers could not renew their leases either, so give them time to do so.
            self._grace_until = time.monotonic() + SWEEP_SECONDS + self._settings.lease_seconds / 2
        if not self._notifying.attempt():
            self._notifier.disconnect()

    def _sweep(self) -> None:
        timers.correct_after_clock_change(self._database)
        with self._database.read() as session:
            if not jobs.overdue(session) or time.monotonic() < self._grace_until:
                return
        with self._database.write() as session:
            jobs.requeue_overdue(session, self._settings.attempts)

    def _notify(self) -> None:
        self._has_just_notified = False
        with self._database.read() as session:
            waiting = jobs.count_waiting(session, but=jobs_of(session, withdrawn()))
        for queue, count in waiting.items():
            for _ in range(min(count, _MOST_MESSAGES) - self._notifier.messages(queue)):
                self._notifier.notify(queue)
                self._has_just_notified = True

    def close(self) -> None:
        self._trigger.close()
        self._notifier.disconnect()
        self._database.close()
