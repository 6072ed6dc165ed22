"""The scheduler: takes back lapsed leases, queues the next matches, and rings for them."""

import logging
import time
from collections.abc import Callable

from ladder import jobs
from ladder.database import Database
from ladder.duels import advance_duels
from ladder.finals import advance_finals
from ladder.planner import Planner
from ladder.settings import Settings
from ladder.tables.lobby import expire
from worker.broker import Doorbell

log = logging.getLogger(__name__)

_TICK_SECONDS = 0.1
_SWEEP_SECONDS = 1


class Scheduler:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._database = Database(settings)
        self._doorbell = Doorbell(settings)
        self._planner = Planner(self._database, settings)
        self._troubles: dict[str, str] = {}
        self._next_sweep = 0.0

    def run(self) -> None:
        while True:
            self.tick()
            time.sleep(_TICK_SECONDS)

    def tick(self) -> None:
        if sweeping := time.monotonic() >= self._next_sweep:
            self._next_sweep = time.monotonic() + _SWEEP_SECONDS
            self._survive("sweeping", self._requeue)
            self._survive("expiring tables", lambda: expire(self._database, self._settings))
        self._survive("planning", self._planner.step)
        self._survive("judging duels", lambda: advance_duels(self._database, self._settings))
        self._survive("running finals", lambda: advance_finals(self._database, self._settings))
        if not self._survive("ringing", lambda: self._ring(sweeping)):
            self._doorbell.hang_up()

    def _requeue(self) -> None:
        with self._database.read() as session:
            if not jobs.overdue(session):
                return
        with self._database.write() as session:
            jobs.requeue_overdue(session, self._settings.attempts)

    def _ring(self, sweeping: bool) -> None:
        empty = self._doorbell.empty_queues() if sweeping else []
        with self._database.read() as session:
            waiting = {job.id: job.queue for job in jobs.to_ring(session, empty)}
        if waiting:
            self._doorbell.ring(waiting.items())
            with self._database.write() as session:
                jobs.mark_rung(session, list(waiting))

    def _survive(self, duty: str, work: Callable[[], None]) -> bool:
        """The database or the broker may be away for a while. Each trouble is logged once."""
        try:
            work()
        except Exception as error:
            trouble = f"{type(error).__name__}: {error}".partition("\n")[0]
            if self._troubles.get(duty) != trouble:
                log.error("%s failed, and will be tried again: %s", duty, trouble)
            self._troubles[duty] = trouble
            return False
        if self._troubles.pop(duty, None):
            log.info("%s works again", duty)
        return True
