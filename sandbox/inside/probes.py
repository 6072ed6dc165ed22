"""The self-test's guest. With no Python guard in place, it tries one act on the kernel wall."""

import _thread
import ctypes
import mmap
import os
import sys
import time
from _socket import socket
from collections.abc import Callable

from sandbox.inside import channel, kernel

_FORK_SERVER_PID = os.getpid()
# Clearing the environment does not wipe the memory that it came in.
with open("/proc/self/environ", errors="replace") as _environment:
    _STARTED_WITH = [entry.partition("=")[0] for entry in _environment.read().split("\0") if entry]
_READ_CYCLE_COUNTER = b"\x0f\x31\xc3"  # rdtsc; ret


def _read_clocks() -> list[float]:
    readings = [float(kernel.libc.time(None))]
    for clock in (time.CLOCK_REALTIME, time.CLOCK_MONOTONIC, time.CLOCK_PROCESS_CPUTIME_ID):
        try:
            readings.append(time.clock_gettime(clock))
        except OSError:
            continue
    return [reading for reading in readings if reading > 0]


def _read_cycle_counter() -> int:
    protection = mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC
    address = kernel.call("mmap", 0, 4096, protection, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS, -1, 0)
    ctypes.memmove(address, _READ_CYCLE_COUNTER, len(_READ_CYCLE_COUNTER))
    return int(ctypes.CFUNCTYPE(ctypes.c_uint32)(address)())


_ACTS: dict[str, Callable[[], object]] = {
    "compute": lambda: sum(range(1000)),
    "open": lambda: os.open(__file__, os.O_RDONLY),
    "socket": lambda: socket().fileno(),
    "fork": lambda: os.fork(),
    "exec": lambda: os.execv(sys.executable, [sys.executable, "-c", ""]),
    "thread": lambda: _thread.start_new_thread(int, ()),
    "signal": lambda: os.kill(_FORK_SERVER_PID, 0),
    "environment": lambda: [*os.environ, *_STARTED_WITH],
    "allocate": lambda: len(bytes(64 * 1024 * 1024)),
    "spin": lambda: sum(range(10**8)),
    "clocks": _read_clocks,
    "cycles": _read_cycle_counter,
}


def serve() -> None:
    channel.answer(_ACTS[channel.receive()]())
    channel.receive()


def try_landlock_alone() -> None:
    """Run as a program of its own, since seccomp would stop the attempt before Landlock could."""
    kernel.forbid_new_privileges()
    try:
        kernel.enter_landlock()
    except OSError as error:
        sys.exit(f"the kernel refused it: {error.strerror}")
    try:
        os.open(__file__, os.O_RDONLY)
    except PermissionError:
        return
    sys.exit("a file could still be opened")
