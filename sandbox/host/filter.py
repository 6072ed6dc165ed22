"""The seccomp allow-list. A call that is not listed is never made: it raises SIGSYS instead."""

import errno
import mmap
import os
import signal
import termios
from functools import cache
from types import ModuleType
from typing import Any

from sandbox.errors import SandboxError
from sandbox.protocol import PID_PLACEHOLDER, REPLIES_FD, REQUESTS_FD, STDERR_FD

_MREMAP_MAYMOVE = 1
_MAP_NORESERVE = 0x4000
_FUTEX_WAKE_PRIVATE = 129
_ALLOWED = (
    *("brk", "munmap", "mprotect", "exit", "exit_group"),
    *("rt_sigreturn", "rt_sigprocmask", "getpid", "gettid"),
)
# The interpreter, the C library and NumPy make these unasked, and carry on when refused.
_REFUSED = (
    *("clock_gettime", "clock_getres", "gettimeofday", "time", "times", "getrusage"),
    *("sysinfo", "mbind", "sched_getaffinity", "sched_yield", "sigaltstack", "madvise"),
)
_OWN_FATAL_SIGNALS = (signal.SIGABRT, signal.SIGSEGV, signal.SIGBUS, signal.SIGFPE, signal.SIGILL)


def libseccomp() -> ModuleType:
    try:
        import pyseccomp
    except (ImportError, RuntimeError, OSError) as error:
        raise SandboxError(
            f"libseccomp cannot be loaded ({error}); install the system package "
            "libseccomp2 (Debian, Ubuntu) or libseccomp (Fedora, Arch)"
        ) from None
    module: ModuleType = pyseccomp
    return module


@cache
def compiled_filter(with_clock: bool = False) -> bytes:
    """The filter as BPF. A call by another architecture's numbers kills the process."""
    seccomp = libseccomp()
    rules = seccomp.SyscallFilter(seccomp.TRAP)
    rules.set_attr(seccomp.Attr.ACT_BADARCH, seccomp.KILL_PROCESS)
    arg, equal = seccomp.Arg, seccomp.EQ

    def allow(name: str, *conditions: object) -> None:
        rules.add_rule(seccomp.ALLOW, name, *conditions)

    allow("read", arg(0, equal, REQUESTS_FD))
    for descriptor in (1, STDERR_FD, REPLIES_FD):
        allow("write", arg(0, equal, descriptor))
    allow("writev", arg(0, equal, STDERR_FD))  # how the C library says why it aborts
    # Private memory at an address of the kernel's choosing: scattered pages would cost page
    # tables, which no limit counts.
    private = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS
    for flags in (private, private | _MAP_NORESERVE):
        allow("mmap", arg(0, equal, 0), arg(3, equal, flags))
    allow("mremap", arg(3, seccomp.LE, _MREMAP_MAYMOVE))
    # Waking only. One thread has nobody to wait for, and a wait with a timeout is a clock.
    allow("futex", arg(1, equal, _FUTEX_WAKE_PRIVATE))
    allow("rt_sigaction", arg(0, seccomp.LT, signal.SIGSYS))
    for number in _OWN_FATAL_SIGNALS:
        allow("tgkill", arg(0, equal, PID_PLACEHOLDER), arg(2, equal, number))
        allow("tkill", arg(0, equal, PID_PLACEHOLDER), arg(1, equal, number))
    for name in _ALLOWED:
        allow(name)
    for name in _REFUSED:
        is_allowed = with_clock and name == "clock_gettime"
        rules.add_rule(seccomp.ALLOW if is_allowed else seccomp.ERRNO(errno.EPERM), name)
    # Libraries ask whether their output is a terminal.
    rules.add_rule(seccomp.ERRNO(errno.ENOTTY), "ioctl", arg(1, equal, termios.TCGETS))
    # After EPERM, callers would go on to open /dev/urandom.
    rules.add_rule(seccomp.ERRNO(errno.EIO), "getrandom")
    for name in ("read", "write"):
        rules.syscall_priority(name, 255)

    return export_bpf(rules)


def export_bpf(rules: Any) -> bytes:
    """libseccomp writes only to a descriptor. A filter is far smaller than a pipe's buffer."""
    reading, writing = os.pipe()
    with open(reading, "rb") as source:
        with open(writing, "wb") as target:
            rules.export_bpf(target)
        return source.read()


def system_call_name(number: int) -> str:
    seccomp = libseccomp()
    try:
        name = seccomp.resolve_syscall(seccomp.Arch.NATIVE, number)
    except (ValueError, OSError):
        return f"number {number}"
    return name.decode() if isinstance(name, bytes) else str(name)
