"""Keeps a host and its children on one core, where a round trip takes a third of the time."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager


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


def _current_core() -> int:
    with open("/proc/thread-self/stat", "rb") as stat:
        return int(stat.read().rpartition(b")")[2].split()[36])
