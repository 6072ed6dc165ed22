"""Keeps fork servers warm between calls, since starting one takes longer than a short match."""

import atexit
import os
import threading
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from sandbox.host.fork_server import ForkServer
from worker.seats.fork_servers import ForkServers, ServerSpec

IDLE_SECONDS = 30


class _Pool:
    def __init__(self) -> None:
        self._forget()
        os.register_at_fork(after_in_child=self._forget)
        atexit.register(self.close_idle)

    def _forget(self) -> None:
        self._lock = threading.Lock()
        self._idle: dict[str, list[ForkServers]] = defaultdict(list)
        self._timer: threading.Timer | None = None
        # A fork server dies with the thread that started it, and a caller's thread may end.
        self.starter = ThreadPoolExecutor(1, "cardhall")

    @contextmanager
    def borrow(self, game: str) -> Iterator[ForkServers]:
        """For one call alone, so that threads share nothing."""
        with self._lock:
            fork_servers = self._idle[game].pop() if self._idle[game] else _LongLived([game])
        try:
            yield fork_servers
        except BaseException:
            fork_servers.close()  # With them goes any bot that an interrupt left running.
            raise
        with self._lock:
            self._idle[game].append(fork_servers)
            if self._timer:
                self._timer.cancel()
            self._timer = threading.Timer(IDLE_SECONDS, self.close_idle)
            self._timer.daemon = True
            self._timer.start()

    def close_idle(self) -> None:
        with self._lock:
            for idle in self._idle.values():
                while idle:
                    idle.pop().close()


class _LongLived(ForkServers):
    def _start(self, spec: ServerSpec) -> ForkServer:
        return POOL.starter.submit(super()._start, spec).result()


POOL = _Pool()
