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

LOOK_MS = 50

_SIGEV_THREAD_ID = 4
_REPEATING = struct.pack("4l", *[0, LOOK_MS * 1_000_000] * 2)
_STOPPED = bytes(len(_REPEATING))


class _Alarm:
    """One for the process, as a signal's handler is. Its timer stops when nobody is waiting."""

    horizon = 0.0
    """When `read` has read something, `time.monotonic()` has not yet reached this."""

    def __init__(self) -> None:
        self._forget_timer()
        os.register_at_fork(after_in_child=self._forget_timer)

    def _forget_timer(self) -> None:
        self._look: Callable[[], None] | None = None
        self._rings_in: int | None = None
        self._set_timer: Callable[[bytes], bool] | None = None

    def read(self, descriptor: int, size: int, look: Callable[[], None]) -> bytes | None:
        """Call `look` every LOOK_MS until there is something to read, or until it raises.

        Gives None at once where the alarm cannot ring, such as outside the main thread.
        """
        thread = get_ident()
        if thread != self._rings_in and thread != main_thread().ident:
            return None
        try:
            self._look = look  # First, so that no ring stops the timer between here and the read.
            return os.read(descriptor, size) if self._rings_in or self._start() else None
        finally:
            self._look = None

    def rest(self) -> None:
        """Stop the timer now, since a ring cuts a blocking write short."""
        if self._set_timer and self._rings_in == get_ident() and not self._look:
            self._rings_in = None
            self._set_timer(_STOPPED)

    def _start(self) -> bool:
        self._set_timer = self._set_timer or _new_timer()
        signal.signal(signal.SIGURG, self._ring)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGURG])
        self._move_horizon()
        if self._set_timer(_REPEATING):
            self._rings_in = get_ident()
        return self._rings_in is not None

    def _move_horizon(self) -> None:
        self.horizon = time.monotonic() + 2 * LOOK_MS / 1000

    def _ring(self, number: int, frame: object) -> None:
        self._move_horizon()
        if look := self._look:
            self._look = lambda: None  # A slow look must not be interrupted by the next.
            look()
            self._look = look
        else:
            self.rest()


def _new_timer() -> Callable[[bytes], bool]:
    """A function that sets it, and says whether it could. `setitimer`'s may have other users."""
    # For this thread alone: another could sit on the signal for as long as a disk takes.
    event = struct.pack("8xiii44x", signal.SIGURG, _SIGEV_THREAD_ID, get_native_id())
    timer = ctypes.c_void_p()
    with suppress(OSError, AttributeError):
        library = ctypes.CDLL("librt.so.1")
        if library.timer_create(time.CLOCK_MONOTONIC, event, ctypes.byref(timer)) == 0:
            return lambda times: bool(library.timer_settime(timer, 0, times, None) == 0)
    return lambda times: False


ALARM = _Alarm()
