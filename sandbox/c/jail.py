"""Runs one command of the toolchain behind walls, in a scratch folder of its own."""

import errno
import marshal
import os
import resource
import select
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sandbox.c.toolchain import NoCompilerError, Toolchain
from sandbox.errors import SandboxError
from sandbox.host.alarm import CHECK_MS
from sandbox.host.checkpoints import checkpoint, watch
from sandbox.host.filter import export_bpf, libseccomp
from sandbox.host.library import folder_holding

MEMORY_BYTES = 512 * 1024 * 1024
FILE_BYTES = 32 * 1024 * 1024
OUTPUT = "output"
"""The file that a command leaves its result in."""

_MESSAGES = "messages"
_MESSAGE_BYTES = 64 * 1024
_TIMEOUT_SECONDS = 60
"""On top of ten times the CPU limit. Only a starved or stopped compiler takes so long."""
_BOOT = (
    "import sys; sys.path.append(sys.argv[3]); from sandbox.c.compile_server import main; main()"
)
_LANDLOCK = "use Linux 5.13 or later, with landlock in the lsm= boot parameter"
_NEW_NAMESPACES = 0x7E020000
_F_SETFL, _F_DUPFD_CLOEXEC = 4, 1030
# Not here: sockets, signals, tracing, leaving the process group, and the changes to a file that
# Landlock does not judge (its mode, owner, times and attributes).
_ALLOWED = """
    read readv pread64 write writev pwrite64 lseek open openat close close_range dup dup2 dup3 pipe
    pipe2 stat lstat fstat newfstatat statx access faccessat faccessat2 readlink readlinkat getcwd
    getdents64 unlink unlinkat rename renameat renameat2 ftruncate fallocate umask brk mmap munmap
    mremap mprotect madvise fork vfork execve wait4 waitid exit exit_group arch_prctl futex rseq
    set_tid_address set_robust_list rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack getpid
    gettid getuid geteuid getgid getegid getrlimit getrusage getrandom sysinfo times clock_gettime
    sched_getaffinity
    """.split()  # noqa: SIM905


class Outcome(NamedTuple):
    code: int
    """The exit status, or minus the signal."""
    cpu_seconds: float
    messages: str
    output: bytes


def run_confined(
    toolchain: Toolchain, command: Sequence[str], files: Mapping[str, bytes], seconds: int
) -> Outcome:
    """`seconds` of CPU time are for each of its processes. No path in `files` climbs out."""
    terms = {
        "command": list(command),
        # The fixed date keeps the clock out of __DATE__ and __TIME__.
        "environment": {
            "PATH": toolchain.search_path,
            "TMPDIR": ".",
            "LC_ALL": "C",
            "TZ": "UTC0",
            "SOURCE_DATE_EPOCH": "0",
        },
        "runnable": toolchain.runnable,
        "readable": toolchain.readable,
        "messages": _MESSAGES,
        "filter": _compiled_filter(),
        "limits": {
            # SIGXCPU at the first tells this apart from a kill from outside.
            resource.RLIMIT_CPU: (seconds, seconds + 2),
            resource.RLIMIT_AS: (MEMORY_BYTES, MEMORY_BYTES),
            resource.RLIMIT_FSIZE: (FILE_BYTES, FILE_BYTES),
            resource.RLIMIT_CORE: (0, 0),
        },
    }
    try:
        with tempfile.TemporaryDirectory(prefix="cardhall-cc-") as scratch:
            for name, data in files.items():
                path = Path(scratch, os.fsdecode(name.encode()))
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
                os.utime(path, (0, 0))  # and out of __TIMESTAMP__
            report = _report_of_compile_server(scratch, marshal.dumps(terms), seconds)
            code, cpu_seconds = _ending(report, command[0])
            messages = _read(Path(scratch, _MESSAGES), _MESSAGE_BYTES).decode(errors="replace")
            return Outcome(code, cpu_seconds, messages, _read(Path(scratch, OUTPUT), FILE_BYTES))
    except OSError as error:
        raise SandboxError(f"the C compiler could not be started: {error}") from None


class _Group:
    """The compiler's processes, as a child that a checkpoint can pause."""

    def __init__(self, compile_server: "subprocess.Popen[bytes]") -> None:
        self._server = compile_server
        self.while_waiting: Callable[[], None] = lambda: None

    def set_paused(self, is_paused: bool) -> None:
        if self._server.returncode is None:  # Once it is reaped, its id may be another's.
            os.killpg(self._server.pid, signal.SIGSTOP if is_paused else signal.SIGCONT)
            os.kill(self._server.pid, signal.SIGCONT)  # It must end the group if the host dies.


def _report_of_compile_server(scratch: str, terms: bytes, seconds: int) -> str:
    arguments = [str(os.getpid()), scratch, folder_holding("sandbox")]
    with subprocess.Popen(
        [sys.executable, "-S", "-P", "-X", "utf8", "-c", _BOOT, *arguments],
        env={k: v for k, v in os.environ.items() if k == "LD_LIBRARY_PATH"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as compile_server:
        assert compile_server.stdin is not None
        assert compile_server.stdout is not None
        try:
            with compile_server.stdin:
                compile_server.stdin.write(terms)
            poller, report = select.poll(), b""
            poller.register(compile_server.stdout, select.POLLIN)
            watch(group := _Group(compile_server))
            # Counted in waits, so that the time for which it is paused is left out.
            for _ in range(1000 * (10 * seconds + _TIMEOUT_SECONDS) // CHECK_MS):
                if not poller.poll(CHECK_MS):
                    group.while_waiting()
                    checkpoint()
                elif chunk := os.read(compile_server.stdout.fileno(), 4096):
                    report += chunk
                else:
                    return report.decode()
            raise SandboxError("the C compiler made no progress, and was stopped")
        finally:
            # The compile server is not reaped yet, so the group's id is still its own.
            os.killpg(compile_server.pid, signal.SIGKILL)


def _ending(report: str, program: str) -> tuple[int, float]:
    match report.partition("\n")[0].split(" ", 2):
        case ["ended", status, cpu_seconds]:
            return os.waitstatus_to_exitcode(int(status)), float(cpu_seconds)
        case ["failed", "Landlock", cause]:
            cause = f"the C compiler cannot be confined without Landlock ({cause})"
            raise NoCompilerError(cause, _LANDLOCK)
        case ["failed", "exec", cause]:
            raise NoCompilerError(f"{program} cannot be run behind its walls ({cause})")
        case ["failed", step, cause]:
            raise SandboxError(f"the C compiler's walls cannot be raised ({step}: {cause})")
    raise SandboxError("the C compiler's compile server was killed from outside")


def _read(path: Path, size: int) -> bytes:
    """The compiler can make no link or pipe, so whatever is there is a plain file."""
    with suppress(FileNotFoundError), path.open("rb") as file:
        return file.read(size)
    return b""


@cache
def _compiled_filter() -> bytes:
    """Other calls fail as if the kernel lacked them, which toolchains are written to survive."""
    seccomp = libseccomp()
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
    rules.set_attr(seccomp.Attr.ACT_BADARCH, seccomp.KILL_PROCESS)
    for name in _ALLOWED:
        rules.add_rule(seccomp.ALLOW, name)
    arg = seccomp.Arg
    rules.add_rule(seccomp.ALLOW, "clone", arg(0, seccomp.MASKED_EQ, _NEW_NAMESPACES, 0))
    rules.add_rule(seccomp.ALLOW, "prlimit64", arg(0, seccomp.EQ, 0))
    # Further commands of fcntl would aim a signal at another process.
    rules.add_rule(seccomp.ALLOW, "fcntl", arg(1, seccomp.LE, _F_SETFL))
    rules.add_rule(seccomp.ALLOW, "fcntl", arg(1, seccomp.EQ, _F_DUPFD_CLOEXEC))
    return export_bpf(rules)
