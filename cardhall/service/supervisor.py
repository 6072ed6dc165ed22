"""Keeps the service's processes running, and leaves none behind."""

import logging
import os
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from referee.errors import Shutdown
from sandbox.inside.kernel import die_with_parent

log = logging.getLogger(__name__)

_STOP_SIGNALS = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}
_WATCHED = _STOP_SIGNALS | {signal.SIGCHLD}
_GRACE_SECONDS = 5
_RESTART_SECONDS = 1

Part = tuple[str, Callable[[], None]]


class Supervisor:
    """Each part is a fork, so that the parts share the memory of the code they have in common."""

    def __init__(self) -> None:
        self._parts: dict[int, Part] = {}

    def __enter__(self) -> "Supervisor":
        # A shell starts background jobs with SIGINT ignored, and such a signal is never seen.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.default_int_handler)
        self._stop_signals = {n for n in _STOP_SIGNALS if signal.getsignal(n) != signal.SIG_IGN}
        signal.pthread_sigmask(signal.SIG_BLOCK, self._stop_signals | {signal.SIGCHLD})
        return self

    def start(self, name: str, run: Callable[[], None]) -> None:
        supervisor = os.getpid()
        if (pid := os.fork()) == 0:
            _run_part(supervisor, name, run)
        self._parts[pid] = name, run

    def watch(self) -> None:
        """Restarts any part that dies, until a stop signal arrives."""
        while signal.sigwait(self._stop_signals | {signal.SIGCHLD}) == signal.SIGCHLD:
            ended = self._reap(list(self._parts))
            for name, _ in ended:
                log.error("%s ended; starting it again", name)
            if ended and signal.sigtimedwait(self._stop_signals, _RESTART_SECONDS):
                return
            for part in ended:
                self.start(*part)

    def __exit__(self, *exception: object) -> None:
        # The broker goes last, so that the others do not complain of losing it.
        self._stop([pid for pid, (name, _) in self._parts.items() if name != "redis"])
        self._stop(list(self._parts))

    def _stop(self, pids: list[int]) -> None:
        for pid in pids:
            os.kill(pid, signal.SIGTERM)
        deadline = time.monotonic() + _GRACE_SECONDS
        while left := [pid for pid in pids if pid in self._parts]:
            if time.monotonic() > deadline:
                for pid in left:
                    os.kill(pid, signal.SIGKILL)
            signal.sigtimedwait([signal.SIGCHLD], 0.05)
            self._reap(left)

    def _reap(self, pids: list[int]) -> list[Part]:
        return [self._parts.pop(pid) for pid in pids if os.waitpid(pid, os.WNOHANG)[0]]


def _shut_down(*details: object) -> NoReturn:
    raise Shutdown


def _run_part(supervisor: int, name: str, run: Callable[[], None]) -> NoReturn:
    status = 1
    try:
        die_with_parent(supervisor)
        os.setpgid(0, 0)  # Ctrl-C reaches the supervisor alone, which stops the parts in order.
        with suppress(OSError):
            Path("/proc/self/comm").write_text(f"cardhall-{name}")
        signal.signal(signal.SIGTERM, _shut_down)  # So that a part can tidy up.
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _WATCHED)
        run()
        status = 0
    except SystemExit as stop:
        status = stop.code if isinstance(stop.code, int) else 0
    except BaseException:
        log.exception("%s failed", name)
    finally:
        os._exit(status)
