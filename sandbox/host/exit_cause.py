"""Works out why a child died from its exit status and its stderr."""

import os
import re
import signal

from sandbox.errors import Frame, ProgramError, SandboxError
from sandbox.host.filter import system_call_name
from sandbox.protocol import TRAP_NOTICE

_FRAME = re.compile(rb'^  File "(.{1,600})", line (\d{1,9}) in (\S{1,200})$', re.MULTILINE)
_TRAP = re.compile(rb"^%s (\d{1,9})$" % TRAP_NOTICE.encode(), re.MULTILINE)
_ESCAPE = re.compile(r"\\(x[0-9a-f]{2}|u[0-9a-f]{4}|U00(0[0-9a-f]|10)[0-9a-f]{4})")
_CRASHES = {
    signal.SIGSEGV: "a segmentation fault",
    signal.SIGBUS: "a bus error",
    signal.SIGFPE: "an arithmetic fault, such as a division by zero",
    signal.SIGILL: "an illegal instruction",
    signal.SIGTRAP: "a trap instruction",
    signal.SIGABRT: "an abort",
}


def frames_in(stderr: bytes) -> tuple[Frame, ...]:
    """The stack that `faulthandler` wrote, which escapes all but ASCII."""
    found = reversed(_FRAME.findall(stderr)[:100])
    return tuple(Frame(_unescape(file), int(line), _unescape(name)) for file, line, name in found)


def _unescape(text: bytes) -> str:
    return _ESCAPE.sub(lambda found: chr(int(found[0][2:], 16)), text.decode("ascii", "replace"))


def exit_cause(status: int, stderr: bytes) -> ProgramError | SandboxError:
    code, frames = os.waitstatus_to_exitcode(status), frames_in(stderr)
    if code < 0 and -code not in (*_CRASHES, signal.SIGSYS):
        # The filter lets a child send itself no other signal, whatever it wrote to stderr.
        return SandboxError(f"a sandboxed process was killed from outside by signal {-code}")
    if trap := _TRAP.search(stderr):
        kind, cause = "forbidden", f"made the system call {system_call_name(int(trap[1]))}"
    elif code == -signal.SIGSYS:
        kind, cause = "forbidden", "made a system call that is not allowed"
    elif b"MemoryError" in stderr or b"Memory allocation" in stderr:
        kind, cause = "memory", "went over the memory limit"
    elif code >= 0:
        kind, cause = "crash", f"exited with status {code}; a bot must return from each callback"
    else:
        kind, cause = "crash", f"crashed with {_CRASHES[signal.Signals(-code)]}"
    return ProgramError(kind, cause, frames=frames)
