"""A program of its own, which runs one compiler command behind walls and reports how it ended.

It leads a process group that the compiler cannot leave. The host ends that group when it has the
report; if the host dies first, the compile server does.
"""

import marshal
import os
import resource
import signal
import stat
import struct
import sys
from contextlib import suppress
from typing import Any, NoReturn

from sandbox.inside import kernel
from sandbox.inside.walls import NOBODY

_PR_SET_PDEATHSIG = 1
_LANDLOCK_ADD_RULE, _PATH_BENEATH = 445, 1
_EXECUTE, _WRITE, _READ, _LIST, _REMOVE, _CREATE, _TRUNCATE = 1, 2, 4, 8, 32, 256, 16384
_LANDLOCK_CREATE_RULESET, _FIRST_WITH_TRUNCATE = 444, 3
_AWAITED = {signal.SIGCHLD, signal.SIGTERM}


def main() -> None:
    """Writes the step that failed and why, then the wait status and the CPU seconds."""
    host, scratch = int(sys.argv[1]), sys.argv[2]
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, _AWAITED)
    kernel.call("prctl", _PR_SET_PDEATHSIG, signal.SIGTERM, 0, 0, 0)
    terms = sys.stdin.buffer.read()
    if os.getppid() != host or not terms:
        _abandon(scratch)
    os.chdir(scratch)
    compile_server = os.getpid()
    if (compiler := os.fork()) == 0:
        _become_compiler(compile_server, marshal.loads(terms))
    while signal.sigwait(_AWAITED) == signal.SIGCHLD:
        ended, status, usage = os.wait4(compiler, os.WNOHANG)
        if ended:
            with suppress(BrokenPipeError):
                os.write(1, f"ended {status} {usage.ru_utime + usage.ru_stime}\n".encode())
            os.close(1)
    _abandon(scratch)


def _abandon(scratch: str) -> NoReturn:
    import shutil

    try:
        os.killpg(0, signal.SIGTERM)  # so that no file appears while the folder is emptied
        for _ in range(3):
            shutil.rmtree(scratch, ignore_errors=True)
    finally:
        os.killpg(0, signal.SIGKILL)
        os._exit(1)


def _become_compiler(compile_server: int, terms: dict[str, Any]) -> NoReturn:
    report = os.dup(1)  # closed by a successful exec
    step = "files"
    try:
        # Files and not pipes: Landlock lets a pipe be opened again, by way of /proc/self/fd.
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        messages = os.open(terms["messages"], os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
        os.dup2(messages, 1)
        os.dup2(messages, 2)
        step = "Landlock"
        ruleset = _ruleset(terms["runnable"], terms["readable"])
        if os.geteuid() == 0:
            _leave_root()
        kernel.die_with_parent(compile_server)
        kernel.forbid_new_privileges()
        kernel.enter_landlock(ruleset)
        step = "limits"
        for limit, (soft, hard) in terms["limits"].items():
            if (ceiling := resource.getrlimit(limit)[1]) != resource.RLIM_INFINITY:
                soft, hard = min(soft, ceiling), min(hard, ceiling)
            resource.setrlimit(limit, (soft, hard))
        for number in (signal.SIGPIPE, signal.SIGXCPU, signal.SIGXFSZ, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        step = "seccomp"
        kernel.load_filter(terms["filter"])
        step = "exec"
        os.execve(terms["command"][0], terms["command"], terms["environment"])
    except OSError as error:
        os.write(report, f"failed {step} {error.strerror}\n".encode())
    except BaseException as error:
        os.write(report, f"failed {step} {error!r}\n".encode())
    finally:
        os._exit(1)


def _ruleset(runnable: tuple[str, ...], readable: tuple[str, ...]) -> int:
    ruleset = kernel.landlock_ruleset()
    version = kernel.call("syscall", _LANDLOCK_CREATE_RULESET, None, 0, 1)
    truncate = _TRUNCATE if version >= _FIRST_WITH_TRUNCATE else 0
    rules = {
        **dict.fromkeys(readable, _READ),
        **dict.fromkeys(runnable, _READ | _EXECUTE),
        ".": _READ | _WRITE | _CREATE | _REMOVE | truncate,
    }
    for path, rights in rules.items():
        with suppress(FileNotFoundError):
            place = os.open(path, os.O_PATH)
            listing = _LIST if stat.S_ISDIR(os.fstat(place).st_mode) else 0
            rule = struct.pack("=Qi", rights | listing, place)
            kernel.call("syscall", _LANDLOCK_ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
            os.close(place)
    return ruleset


def _leave_root() -> None:
    # A user namespace may have no other user. The compiler then keeps this one, as bots do.
    with suppress(OSError):
        # Each folder after its contents, so that nobody can swap a file.
        for folder, _, names in os.walk(".", topdown=False):
            for name in (*names, "."):
                os.chown(os.path.join(folder, name), NOBODY, NOBODY)
        os.setgroups([])
        os.setresgid(NOBODY, NOBODY, NOBODY)
        os.setresuid(NOBODY, NOBODY, NOBODY)
