"""Lets the host go without the cycle counter during a leg, as its children always do.

At each switch between a process that has the counter and one that has not, the kernel rewrites a
control register. Under a hypervisor that takes as long as the rest of a round trip. This module
takes nothing from any wall, and where it cannot work, play is only slower.
"""

import ctypes
import os
import struct
import threading
from functools import cache

_PR_SET_TSC, _ENABLE, _SIGSEGV = 26, 1, 2
_CLOCK_CALLS = {"__vdso_clock_gettime": 228, "__vdso_gettimeofday": 96}
"""The vDSO's functions that read the counter, and the system calls that they stand in for."""
_FUNCTION_ALIGNMENT = 16

_this_thread = threading.local()
_prctl = ctypes.CDLL(None).prctl
_prctl.argtypes = (ctypes.c_int, *[ctypes.c_ulong] * 4)


@cache
def ask_kernel_for_time() -> bool:
    """Make this process's vDSO pass clock reads on to the kernel. Call it before any thread runs.

    The clocks stay right. Without this, reading one with the counter off would be a crash.
    """
    if os.uname().machine != "x86_64":
        return False
    try:
        vdso = ctypes.CDLL("linux-vdso.so.1", os.RTLD_NOLOAD)
        with open("/proc/self/mem", "r+b", buffering=0) as memory:
            for name, number in _CLOCK_CALLS.items():
                address = ctypes.cast(vdso[name], ctypes.c_void_p).value or 1
                if address % _FUNCTION_ALIGNMENT:  # The next function might lie too close.
                    return False
                code = struct.pack("<BI3s", 0xB8, number, b"\x0f\x05\xc3")  # mov eax; syscall; ret
                os.pwrite(memory.fileno(), code, address)
                if ctypes.string_at(address, len(code)) != code:
                    return False
    except (OSError, AttributeError):
        return False
    return True


def go_without_counter() -> None:
    """For this thread. Until `restore_counter` it must start no program: one would crash."""
    if not getattr(_this_thread, "goes_without", False) and ask_kernel_for_time():
        _prctl(_PR_SET_TSC, _SIGSEGV, 0, 0, 0)
        _this_thread.goes_without = True


def restore_counter() -> None:
    if ask_kernel_for_time():
        _prctl(_PR_SET_TSC, _ENABLE, 0, 0, 0)
        _this_thread.goes_without = False
