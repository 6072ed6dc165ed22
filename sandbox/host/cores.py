"""Keeps a host and its children on one core, where a round trip takes a third of the time."""

import ctypes
import os
import socket
import struct
from collections.abc import Iterator
from contextlib import contextmanager

_SCHED_SETATTR = {"x86_64": 314, "aarch64": 274}
_LONG_SLICE_NS = 20_000_000


@contextmanager
def one_core() -> Iterator[None]:
    """Pin this thread to a core that no other Cardhall process holds, if there is one."""
    allowed = os.sched_getaffinity(0)
    with socket.socket(socket.AF_UNIX) as claim:
        # The kernel has already put us on a quiet core, so that one is tried first.
        cores = sorted(allowed)
        start = cores.index(here) if (here := _current_core()) in allowed else 0
        for core in cores[start:] + cores[:start]:
            try:
                # An abstract name is held by one process at a time, and freed when it dies.
                claim.bind(f"\0cardhall-core-{core}")
                os.sched_setaffinity(0, {core})
                break
            except OSError:
                continue
        try:
            yield
        finally:
            os.sched_setaffinity(0, allowed)


@contextmanager
def children_first() -> Iterator[None]:
    """Have a child run as soon as it is asked, and this thread only when the child waits again.

    That spares the scheduler a sleep and a wake-up for most decisions. The thread's share of the
    CPU stays the same, but it waits longer for a busy core, so this is not for a person's table.
    """
    if not _has_usual_policy():
        yield
        return
    _schedule(os.SCHED_BATCH, _LONG_SLICE_NS)
    try:
        yield
    finally:
        _schedule(os.SCHED_OTHER, 0)


def _has_usual_policy() -> bool:
    """Any other policy was the operator's choice, so it is left alone."""
    try:
        return os.sched_getscheduler(0) == os.SCHED_OTHER
    except OSError:  # musl does not implement this call.
        return False


def _schedule(policy: int, slice_ns: int) -> None:
    """If this is refused, play is only slower. Before Linux 6.12 the slice is ignored."""
    if number := _SCHED_SETATTR.get(os.uname().machine):
        attributes = struct.pack("IIQiIQ16x", 48, policy, 0, os.nice(0), 0, slice_ns)
        ctypes.CDLL(None).syscall(ctypes.c_long(number), 0, attributes, 0)


def _current_core() -> int:
    with open("/proc/thread-self/stat", "rb") as stat:
        return int(stat.read().rpartition(b")")[2].split()[36])
