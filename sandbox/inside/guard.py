"""The Python guard: names a forbidden act before the kernel has to stop it.

It is not a security boundary. A program can bypass it, and is then stopped by the kernel.
"""

import _io
import _thread
import ctypes
import faulthandler
import hashlib
import io
import linecache
import os
import posix
import site
import sys
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from os import _exit
from types import BuiltinFunctionType
from typing import Any, NoReturn

from sandbox.inside.clocks import ClockGuard
from sandbox.inside.files import MemoryFiles
from sandbox.inside.rebinding import Rebinding
from sandbox.protocol import STDERR_FD

_HARMLESS = {
    *("fspath", "strerror", "confstr", "putenv", "unsetenv", "register_at_fork", "urandom", "abort")
}
_SERVED = ("stat", "lstat", "access", "listdir", "scandir", "getcwd", "chdir")
_AUDITED = {
    "subprocess.Popen": "started a process",
    "socket.__new__": "opened a socket",
    "socket.getaddrinfo": "looked up a network address",
    "socket.gethostbyname": "looked up a network address",
    "ctypes.dlopen": "loaded a C library",
    "builtins.input": "called input; a bot has no keyboard",
    "builtins.breakpoint": "called breakpoint, which works only with --trusted",
}

# OpenSSL reads its settings from a file at first use, so that is done in the fork server.
for _algorithm in hashlib.algorithms_guaranteed:
    hashlib.new(_algorithm, usedforsecurity=False)
site.setquit()
# A hash seed of 0 leaves Expat no salt. It would ask the kernel, and some builds abort if refused.
with suppress(ValueError):
    (ctypes.c_uint64 * 3).in_dll(ctypes.pythonapi, "_Py_HashSecret")[2] = 1


def _forbid(act: str) -> NoReturn:
    """Replaced by `install`, so that the stubs below can be made once, in the fork server."""
    raise PermissionError(act)


def _stub(name: str) -> Callable[..., NoReturn]:
    return staticmethod(lambda *a, **k: _forbid(f"called {name}, which a bot may not use"))


def _no_terminal(*arguments: object) -> NoReturn:
    raise OSError("a bot has no terminal")


def _exit_saying_where(status: int) -> NoReturn:
    faulthandler.dump_traceback(STDERR_FD, all_threads=False)
    _exit(status)


def _write(descriptor: int, data: bytes) -> int:
    if descriptor not in (1, 2):
        _forbid(f"wrote to file descriptor {descriptor}")
    sys.stdout.write(bytes(data).decode(errors="replace"))
    return len(data)


_OS: dict[str, Any] = {
    name: _stub(f"os.{name}")
    for name, value in vars(posix).items()
    if isinstance(value, BuiltinFunctionType)
    and name not in _HARMLESS
    and not name.startswith("_path")
}
# Libraries call these unasked. The answers are the same on every host, so that bots repeat.
_OS |= {
    "getpid": lambda: 1,
    "cpu_count": lambda: 1,
    "sched_getaffinity": lambda pid: {0},
    "isatty": lambda descriptor: False,
    "uname": lambda: os.uname_result(("Linux", "sandbox", "", "", "")),
    "get_terminal_size": _no_terminal,
    "write": _write,
    "_exit": _exit_saying_where,
}
_os_rebinding = Rebinding(posix, _OS)
_THREADS = {
    name: lambda *a, **k: _forbid("started a thread")
    for name in ("start_new_thread", "start_new", "start_joinable_thread")
}
_thread_rebinding = Rebinding(_thread, _THREADS)
_open_rebinding = Rebinding(_io, ["open"])
_clock_guard = ClockGuard(lambda act: _forbid(act))


class _NoInput(io.TextIOBase):
    def read(self, size: int | None = -1) -> NoReturn:
        _forbid("read from stdin; a bot has no keyboard")

    readline = read


def install(
    files: Mapping[str, bytes],
    root: str,
    forbid: Callable[[str], NoReturn],
    source_text: Callable[[str], str],
) -> None:
    """`forbid` reports an act and exits. `source_text` gives a file's text for tracebacks."""
    globals()["_forbid"] = forbid
    memory = MemoryFiles(files, root, forbid)
    _os_rebinding.apply(_OS | {name: getattr(memory, name) for name in _SERVED})
    _open_rebinding.apply({"open": memory.open})
    _thread_rebinding.apply(_THREADS)
    _clock_guard.install()

    sys.argv[:] = [root]
    sys.dont_write_bytecode = True
    vars(sys).update(stdin=_NoInput(), __stdout__=sys.stdout, __stderr__=sys.stderr)
    # The interpreter's own hooks open source files.
    sys.excepthook = traceback.print_exception
    sys.unraisablehook = lambda unraisable: traceback.print_exception(unraisable.exc_value)

    def source_lines(file: str, module_globals: object = None) -> list[str]:
        return source_text(memory.resolve(file)).splitlines(keepends=True)

    vars(linecache)["updatecache"] = source_lines

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _AUDITED:
            forbid(_AUDITED[event])
        elif event == "open":
            memory.refuse_real_open(arguments[0])

    sys.addaudithook(audit)
