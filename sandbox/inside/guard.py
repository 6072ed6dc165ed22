"""The Python guard: names a forbidden act before the kernel has to stop it.

It is not a security boundary. A program can bypass it, and is then stopped by the kernel.
"""

import _io
import _thread
import ctypes
import faulthandler
import hashlib
import linecache
import os
import posix
import pwd
import site
import sys
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from os import _exit
from types import BuiltinFunctionType
from typing import Any, NoReturn

from sandbox.inside import streams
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

_SYSCONF: dict[object, int] = {
    "SC_IOV_MAX": 1024,
    "SC_PAGE_SIZE": 4096,
    "SC_PAGESIZE": 4096,
    "SC_CLK_TCK": 100,
    "SC_NPROCESSORS_ONLN": 1,
    "SC_NPROCESSORS_CONF": 1,
}
_USER = pwd.struct_passwd(("bot", "x", 65534, 65534, "", "/nonexistent", ""))
_LOOKING_AROUND = frozenset({"platform", "pdb", "sysconfig", "uuid", "mimetypes", "gettext"})
"""These try files and programs to learn about the machine, and carry on if that fails."""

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


def _sysconf(name: object) -> int:
    if name not in _SYSCONF:
        raise OSError(f"the sandbox does not tell {name}")
    return _SYSCONF[name]


def _exit_saying_where(status: int) -> NoReturn:
    faulthandler.dump_traceback(STDERR_FD, all_threads=False)
    _exit(status)


def _write(descriptor: int, data: bytes) -> int:
    if descriptor not in (1, 2):
        _forbid(f"wrote to file descriptor {descriptor}")
    streams.write_to_log(bytes(data))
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
    "getppid": lambda: 0,
    **dict.fromkeys(("getuid", "geteuid", "getgid", "getegid"), lambda: _USER.pw_uid),
    "getlogin": lambda: _USER.pw_name,
    "sysconf": _sysconf,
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
_USERS = dict.fromkeys(("getpwuid", "getpwnam"), lambda user: _USER)
_user_rebinding = Rebinding(pwd, _USERS)
_open_rebinding = Rebinding(_io, ["open"])
_clock_guard = ClockGuard(lambda act: _forbid(act))


def _is_looking_around(root: str) -> bool:
    """Whether such a library, and not the program that called it, wants the act."""
    for frame, _ in traceback.walk_stack(sys._getframe()):
        if frame.f_code.co_filename.startswith((root, "<string>")):
            return False
        if frame.f_globals.get("__name__") in _LOOKING_AROUND:
            return True
    return False


def install(
    files: Mapping[str, bytes],
    root: str,
    report: Callable[[str], NoReturn],
    source_text: Callable[[str], str],
) -> MemoryFiles:
    """`report` names a forbidden act and exits. `source_text` gives a file's text."""

    def forbid(act: str) -> NoReturn:
        if _is_looking_around(root):
            error = FileNotFoundError(act)
            vars(error)["foul_kind"] = "forbidden"  # if the library does not catch it
            raise error
        report(act)

    globals()["_forbid"] = forbid
    memory = MemoryFiles(files, root, forbid)
    _user_rebinding.apply(_USERS)
    _os_rebinding.apply(_OS | {name: getattr(memory, name) for name in _SERVED})
    _open_rebinding.apply({"open": memory.open})
    _thread_rebinding.apply(_THREADS)
    _clock_guard.install()

    sys.dont_write_bytecode = True
    vars(sys).update(dict.fromkeys(("stdin", "__stdin__"), streams.stdin(forbid)))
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
    return memory
