"""Turns C source into an image, and the compiler's errors into a message for the author."""

import re
import signal
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from sandbox.c import jail
from sandbox.c.jail import OUTPUT, Outcome, run_confined
from sandbox.c.names import SOURCE
from sandbox.c.toolchain import NoCompilerError, find_toolchain
from sandbox.errors import ProgramError, SandboxError

_DIALECT = (
    # GNU C's syntax, but headers that declare only ISO C, and so leave `index` and `y1` free.
    *("-std=gnu17", "-D_ISOC99_SOURCE", "-Ulinux", "-Uunix", "-U_FORTIFY_SOURCE", "-I."),
    # What older compilers let pass.
    *("-w", "-fpermissive", "-fgnu89-inline", "-Wno-implicit-int", "-Wno-int-conversion"),
    *("-Wno-implicit-function-declaration", "-Wno-incompatible-pointer-types", "-Wno-return-type"),
    # The same results on every machine, whatever the optimiser could assume.
    *("-fsigned-char", "-fwrapv", "-fno-strict-aliasing", "-ffp-contract=off"),
    # There is one thread.
    *("-D_Thread_local=", "-D__thread="),
    # Every request must reach the counting allocator, and a refused name must be the one written.
    *(f"-fno-builtin-{name}" for name in ("malloc", "calloc", "realloc", "aligned_alloc", "free")),
    *(f"-fno-builtin-{name}" for name in ("printf", "fprintf", "vprintf", "vfprintf", "fputs")),
    *("-O2", "-fPIC", "-fno-semantic-interposition", "-fmax-errors=10"),
    *("-fno-stack-protector", "-fstack-clash-protection", "-fno-asynchronous-unwind-tables"),
)
_LINK = ("-shared", "-nostdlib", "-s", "-Wl,-Bsymbolic")
_C89_HEADERS = ("-D__STRICT_ANSI__", "-U__STDC_VERSION__", "-U_ISOC99_SOURCE")
_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
_RUNTIME_SECONDS = 30
_MESSAGE_LINES, _LINE_LENGTH = 40, 200

_CLASH = re.compile(r"^/.{1,300}: note: previous ", re.MULTILINE)
# Each is tied to the start of a line, since the compiler also quotes the author's own words.
_OUT_OF_MEMORY = re.compile(r"(?m)^(virtual |[\w ./-]+: )(out of memory|memory exhausted)")
_OUT_OF_TIME = re.compile(r"(?m)^[\w.-]+: .*CPU time limit exceeded")
_TOO_LARGE = re.compile(r"(?m)^[\w.-]+: .*File size limit exceeded")
_DISK_FULL = re.compile(r"(?m)^\S+ ([Ff]atal error|final link failed): .*No space left on device")
_KILLED = re.compile(
    r"^[\w.-]+: (fatal )?error: ((Killed|Terminated|Interrupt) signal terminated program \S+"
    r"|ld terminated with signal (2|9|15) \S+|unable to execute command: (Killed|Terminated))$",
    re.MULTILINE,
)


class Compiler:
    """Raises NoCompilerError unless the host's `cc` works behind its walls.

    Its methods raise ProgramError for a fault in the source, which they call by `name`.
    """

    def __init__(self) -> None:
        self.toolchain = find_toolchain()
        source = Path(__file__).with_name("runtime.c").read_bytes()
        try:
            self.runtime = self.compile("runtime.c", source, {}, _RUNTIME_SECONDS)
        except ProgramError as error:
            lines = error.message.splitlines()
            cause = " ".join(lines[1:4] or lines)
            raise NoCompilerError(f"{self.toolchain.cc} does not work ({cause})") from None
        self._try_wall()

    def _try_wall(self) -> None:
        with tempfile.NamedTemporaryFile(prefix="cardhall-canary-") as canary:
            Path(canary.name).chmod(0o644)
            outcome = self._run(["-E", "-include", canary.name], b"", {}, _RUNTIME_SECONDS)
        if outcome.code == 0:
            cause = "the C compiler could read a file outside its toolchain"
            raise NoCompilerError(cause, "keep TMPDIR out of its folders of headers")

    def preprocess(
        self, name: str, source: bytes, headers: Mapping[str, bytes], seconds: int
    ) -> bytes:
        return _output(self._run(["-E"], source, headers, seconds), name, seconds)

    def compile(
        self, name: str, source: bytes, headers: Mapping[str, bytes], seconds: int
    ) -> bytes:
        link = [*_LINK, *self.toolchain.support]
        outcome = self._run(link, source, headers, seconds)
        if outcome.code and _CLASH.search(outcome.messages):
            # Older code may have its own `round` or `log2`, names that C99 took for <math.h>.
            older = self._run([*_C89_HEADERS, *link], source, headers, seconds)
            outcome = outcome if older.code and not _was_killed(older) else older
        return _output(outcome, name, seconds)

    def _run(
        self, flags: Sequence[str], source: bytes, headers: Mapping[str, bytes], seconds: int
    ) -> Outcome:
        command = [self.toolchain.cc, *_DIALECT, SOURCE, "-o", OUTPUT, *flags]
        return run_confined(self.toolchain, command, {**headers, SOURCE: source}, seconds)


def _was_killed(outcome: Outcome) -> bool:
    return -outcome.code in _FROM_OUTSIDE or bool(_KILLED.search(outcome.messages))


def _output(outcome: Outcome, name: str, seconds: int) -> bytes:
    if outcome.code == 0:
        return outcome.output
    messages, hint = outcome.messages, "is an include or a macro endless?"
    signalled = outcome.code == -signal.SIGXCPU or _OUT_OF_TIME.search(messages)
    if signalled or outcome.cpu_seconds > seconds:
        raise ProgramError("time", f"{name} takes over {seconds} s of CPU time to compile; {hint}")
    if _OUT_OF_MEMORY.search(messages):
        size = jail.MEMORY_BYTES >> 20
        raise ProgramError("memory", f"{name} takes over {size} MiB to compile; {hint}")
    if outcome.code == -signal.SIGXFSZ or _TOO_LARGE.search(messages):
        raise ProgramError("memory", f"{name} compiles to more than {jail.FILE_BYTES >> 20} MiB")
    if _was_killed(outcome):
        raise SandboxError("the C compiler was killed from outside")
    if _DISK_FULL.search(messages):
        raise SandboxError("the C compiler found no space in the temporary folder")
    cause = _for_author(messages, name) or f"the compiler crashed (status {outcome.code})"
    raise ProgramError("crash", f"{name} does not compile:\n{cause}")


def _for_author(messages: str, name: str) -> str:
    # A chain of includes can be 200 long, and would crowd out the error at its end.
    lines = [line for line in messages.splitlines() if not re.match(" {10,}from ", line)]
    text = "\n".join(line[:_LINE_LENGTH] for line in lines[:_MESSAGE_LINES])
    return re.sub(rf"(?m)(^|from )(\./)?{re.escape(SOURCE)}:", lambda m: f"{m[1]}{name}:", text)
