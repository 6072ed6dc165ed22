"""Wakes the host from a blocking read now and then, so that a decision needs no poll and no clock.

The signal is SIGURG, which nothing else here uses and which does no harm without a handler. The
timer repeats, since a signal that comes just before the read begins does not interrupt it.
"""

import ctypes
import os
import signal
import struct
import time
from collections.abc import Callable
from contextlib import suppress
from threading import get_ident, get_native_id, main_thread

CHECK_MS = 50

_SIGEV_THREAD_ID = 4
_REPEATING = struct.pack("4l", *[0, CHECK_MS * 1_000_000] * 2)
_STOPPED = bytes(len(_REPEATING))


class _Alarm:
    """A process has one, since a signal has one handler. The timer stops when no read waits."""

    time_bound = 0.0
    """An upper bound on `time.monotonic()` just after `read`, which saves reading the clock."""

    def __init__(self) -> None:
        self._forget_timer()
        os.register_at_fork(after_in_child=self._forget_timer)

    def _forget_timer(self) -> None:
        self._check: Callable[[], None] | None = None
        self._timer_thread: int | None = None
        self._set_timer: Callable[[bytes], bool] | None = None

    def read(self, descriptor: int, size: int, check: Callable[[], None]) -> bytes | None:
        """Call `check` every CHECK_MS until there is something to read, or until it raises.

        Gives None at once where the timer cannot be used, such as outside the main thread.
        """
        thread = get_ident()
        if thread != self._timer_thread and thread != main_thread().ident:
            return None
        try:
            self._check = check  # Set first, or a signal could stop the timer before the read.
            return os.read(descriptor, size) if self._timer_thread or self._start() else None
        finally:
            self._check = None

    def stop(self) -> None:
        """Stop the timer now, since its signal cuts a blocking write short."""
        if self._set_timer and self._timer_thread == get_ident() and not self._check:
            self._timer_thread = None
            self._set_timer(_STOPPED)

    def _start(self) -> bool:
        self._set_timer = self._set_timer or _new_timer()
        signal.signal(signal.SIGURG, self._on_signal)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGURG])
        self._update_time_bound()
        if self._set_timer(_REPEATING):
            self._timer_thread = get_ident()
        return self._timer_thread is not None

    def _update_time_bound(self) -> None:
        self.time_bound = time.monotonic() + 2 * CHECK_MS / 1000

    def _on_signal(self, number: int, frame: object) -> None:
        self._update_time_bound()
        if check := self._check:
            self._check = lambda: None  # A slow check must not be interrupted by the next.
            check()
            self._check = check
        else:
            self.stop()


def _new_timer() -> Callable[[bytes], bool]:
    """Gives a function that sets a new timer. Other code may be using `setitimer`'s timers."""
    # Aimed at this thread. Another thread that is waiting for a disk would delay the signal.
    event = struct.pack("8xiii44x", signal.SIGURG, _SIGEV_THREAD_ID, get_native_id())
    timer = ctypes.c_void_p()
    with suppress(OSError, AttributeError):
        library = ctypes.CDLL("librt.so.1")
        if library.timer_create(time.CLOCK_MONOTONIC, event, ctypes.byref(timer)) == 0:
            return lambda times: bool(library.timer_settime(timer, 0, times, None) == 0)
    return lambda times: False


ALARM = _Alarm()
