"""Kernel calls that Python has no wrapper for. Their numbers are alike on x86-64 and arm64."""

import ctypes
import faulthandler
import os
import signal
import struct
from os import _exit, write
from typing import Any

from sandbox.protocol import PID_PLACEHOLDER, STDERR_FD, TRAP_NOTICE, WAIT_RESULT

_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_SECCOMP = 1, 4, 22
_PR_SET_TSC, _PR_SET_NO_NEW_PRIVS = 26, 38
_PR_TSC_SIGSEGV = _SECCOMP_MODE_FILTER = 2
_LANDLOCK_CREATE_RULESET, _LANDLOCK_RESTRICT_SELF = 444, 446
_LANDLOCK_FILE_RIGHTS = {1: 13, 2: 14, 3: 15, 4: 15}
"""How many file rights each version of Landlock knows; later versions know at least 16."""
_PROT_READ, _MAP_PRIVATE_FIXED_ANONYMOUS = 1, 0x32
_SA_SIGINFO = 4
_SI_SYSCALL_OFFSET = 24
_RUSAGE_OFFSET = 8

libc = ctypes.CDLL(None, use_errno=True)
libc.mmap.restype = libc.syscall.restype = ctypes.c_long
_Handler = ctypes.CFUNCTYPE(None, ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)
_copy = ctypes.PYFUNCTYPE(*[ctypes.c_void_p] * 3, ctypes.c_size_t)(("memcpy", libc))
_handlers: list[Any] = []
_wait_result = ctypes.create_string_buffer(WAIT_RESULT.size)


def call(name: str, *arguments: int | bytes | None) -> int:
    """A C library function whose arguments are all words. Raises OSError."""
    words = (ctypes.c_long(a) if isinstance(a, int) else a for a in arguments)
    result: int = getattr(libc, name)(*words)
    if result == -1:
        number = ctypes.get_errno()
        raise OSError(number, os.strerror(number))
    return result


def die_with_parent(parent: int) -> None:
    """A change of user clears this, so it comes afterwards."""
    call("prctl", _PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)
    if os.getppid() != parent:
        _exit(1)


def reap_and_forget(pid: int, descriptor: int) -> None:
    """Write a child's WAIT_RESULT to the descriptor, and keep no copy.

    A program chooses its exit status and what it uses. Left in the fork server's memory, those
    would be a message to every later child.
    """
    address = ctypes.addressof(_wait_result)
    call("wait4", pid, address, 0, address + _RUSAGE_OFFSET)
    write(descriptor, _wait_result)
    ctypes.memset(address, 0, WAIT_RESULT.size)


def forbid_new_privileges() -> None:
    call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)


def forbid_core_dumps() -> None:
    call("prctl", _PR_SET_DUMPABLE, 0, 0, 0, 0)


def hide_clock_pages() -> None:
    """The vDSO reads the time from these pages. Finding zeros, it asks the kernel instead."""
    with open("/proc/self/maps") as maps:
        ranges = [line.split()[0] for line in maps if "[vvar" in line]
    for text in ranges:
        start, end = (int(address, 16) for address in text.split("-"))
        call("mmap", start, end - start, _PROT_READ, _MAP_PRIVATE_FIXED_ANONYMOUS, -1, 0)


def stop_cycle_counter() -> None:
    call("prctl", _PR_SET_TSC, _PR_TSC_SIGSEGV, 0, 0, 0)


def landlock_ruleset() -> int:
    """A descriptor for a ruleset that denies all that this kernel's Landlock can."""
    version = call("syscall", _LANDLOCK_CREATE_RULESET, None, 0, 1)
    files = (1 << _LANDLOCK_FILE_RIGHTS.get(version, 16)) - 1
    tcp, scopes = (3 if version >= 4 else 0), (3 if version >= 6 else 0)
    attributes = struct.pack("QQQ", files, tcp, scopes)
    return call("syscall", _LANDLOCK_CREATE_RULESET, attributes, len(attributes), 0)


def enter_landlock(ruleset: int | None = None) -> None:
    ruleset = landlock_ruleset() if ruleset is None else ruleset
    try:
        call("syscall", _LANDLOCK_RESTRICT_SELF, ruleset, 0)
    finally:
        os.close(ruleset)


def load_filter(bpf: bytes) -> None:
    bpf = bpf.replace(struct.pack("I", PID_PLACEHOLDER), struct.pack("I", os.getpid()))
    buffer = ctypes.create_string_buffer(bpf, len(bpf))
    program = struct.pack("HP", len(bpf) // 8, ctypes.addressof(buffer))
    call("prctl", _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, program, 0, 0)


def report_trapped_calls() -> None:
    """Name a call that the filter stopped, and its line. The call is never made either way."""
    number = ctypes.c_int()
    destination = ctypes.addressof(number)

    def on_trap(signal_number: int, info: int, context: int) -> None:
        try:
            _copy(destination, info + _SI_SYSCALL_OFFSET, 4)
            write(STDERR_FD, f"\n{TRAP_NOTICE} {number.value}\n".encode())
            faulthandler.dump_traceback(STDERR_FD, all_threads=False)
        finally:
            _exit(128 + signal_number)

    _handlers.append(_Handler(on_trap))
    address = ctypes.cast(_handlers[-1], ctypes.c_void_p).value
    call("sigaction", signal.SIGSYS, struct.pack("P128xiP", address, _SA_SIGINFO, 0), None)
