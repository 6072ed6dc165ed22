"""Raises the walls: some once, in the fork server, and the rest in each child."""

import fcntl
import os
import resource
from collections.abc import Callable, Sequence

from sandbox.inside import kernel
from sandbox.protocol import REPLIES_FD, REQUESTS_FD, STDERR_FD

NOBODY = 65534
missing: dict[str, str] = {}
"""The optional walls that could not be raised, each with the reason."""


def _try(wall: str, raise_wall: Callable[[], None]) -> None:
    try:
        raise_wall()
    except OSError as error:
        missing[wall] = str(error.strerror)


def raise_inherited_walls() -> None:
    with open("/proc/self/maps") as maps:
        shared = [line for line in maps if line.split()[1] in ("rw-s", "rwxs")]
    if shared:
        raise RuntimeError(f"children would share writable memory: {shared[0].strip()}")
    os.environ.clear()
    os.putenv("TZ", "UTC0")
    _try("clock", kernel.hide_clock_pages)
    # With its pages in place the vDSO reads the counter, so the interpreter itself would crash.
    if "clock" not in missing:
        _try("cycle counter", kernel.stop_cycle_counter)


def keep_only_pipes(pipes: Sequence[int]) -> None:
    # Copied to high numbers first, since one pipe may have the number that another needs.
    requests, replies, stderr = (fcntl.fcntl(fd, fcntl.F_DUPFD, 10) for fd in pipes)
    os.dup2(requests, REQUESTS_FD)
    os.dup2(replies, REPLIES_FD)
    os.dup2(stderr, STDERR_FD)
    os.dup2(stderr, 1)
    os.close(0)
    os.closerange(REPLIES_FD + 1, max(requests, replies, stderr) + 64)


def raise_walls(fork_server_pid: int, memory_bytes: int, bpf: bytes) -> None:
    kernel.report_trapped_calls()
    with open("/proc/self/statm", "rb") as statm:
        idle_bytes = int(statm.read().split()[0]) * resource.getpagesize()
    if os.geteuid() == 0:
        _try("separate user", _become_nobody)
    kernel.die_with_parent(fork_server_pid)
    kernel.forbid_core_dumps()
    kernel.forbid_new_privileges()
    _try("Landlock", kernel.enter_landlock)
    for limit in (resource.RLIMIT_CORE, resource.RLIMIT_FSIZE, resource.RLIMIT_NPROC):
        resource.setrlimit(limit, (0, 0))
    resource.setrlimit(resource.RLIMIT_AS, (idle_bytes + memory_bytes,) * 2)
    try:
        kernel.load_filter(bpf)
    except OSError as error:
        raise RuntimeError(
            f"the kernel refused the seccomp filter ({error.strerror}); it needs "
            "CONFIG_SECCOMP_FILTER, and a container or emulator that lets a process load one"
        ) from None


def _become_nobody() -> None:
    os.setgroups([])
    os.setresgid(NOBODY, NOBODY, NOBODY)
    os.setresuid(NOBODY, NOBODY, NOBODY)
