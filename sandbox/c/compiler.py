"""Turns C source into an image, and the compiler's errors into a message for the author."""

import math
import re
import signal
import tempfile
from collections.abc import Sequence
from pathlib import Path

from sandbox.c import jail
from sandbox.c.jail import OUTPUT, Outcome, run_confined
from sandbox.c.names import SOURCE_FOLDER
from sandbox.c.sources import Sources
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
_ON_DEMAND = {
    "bool": "_Bool",
    "true": "1",
    "false": "0",
    "nullptr": "((void *)0)",
    "M_E": math.e,
    "M_LOG2E": math.log2(math.e),
    "M_LOG10E": math.log10(math.e),
    "M_LN2": math.log(2),
    "M_LN10": math.log(10),
    "M_SQRT2": 2**0.5,
    "M_SQRT1_2": 0.5**0.5,
    "M_PI": math.pi,
    "M_PI_2": math.pi / 2,
    "M_PI_4": math.pi / 4,
    "M_1_PI": 1 / math.pi,
    "M_2_PI": 2 / math.pi,
    "M_2_SQRTPI": 2 / math.pi**0.5,
}
"""C23's keywords and the usual constants of <math.h>. A program may have its own by these names,
so each is defined only once the compiler has found it missing."""
_MISSING = re.compile(
    r"(?m)error: (?:'(\w+)' undeclared|(?:unknown type name|.* identifier) '(\w+)')"
)
_MOST_RETRIES = 3
_LEAST_SHARE_SECONDS = 3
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

    Its methods raise ProgramError for a fault in the source.
    """

    def __init__(self) -> None:
        self.toolchain = find_toolchain()
        source = Path(__file__).with_name("runtime.c").read_bytes()
        try:
            self.runtime = self.compile(_one_file("runtime.c", source), _RUNTIME_SECONDS)
        except ProgramError as error:
            lines = error.message.splitlines()
            cause = " ".join(lines[1:4] or lines)
            raise NoCompilerError(f"{self.toolchain.cc} does not work ({cause})") from None
        self._try_wall()

    def _try_wall(self) -> None:
        with tempfile.NamedTemporaryFile(prefix="cardhall-canary-") as canary:
            Path(canary.name).chmod(0o644)
            empty = _one_file("empty.c", b"")
            flags = [*empty.unit_paths(), "-E", "-include", canary.name]
            outcome = self._run(flags, empty, _RUNTIME_SECONDS)
        if outcome.code == 0:
            cause = "the C compiler could read a file outside its toolchain"
            raise NoCompilerError(cause, "keep TMPDIR out of its folders of headers")

    def preprocess(self, sources: Sources, seconds: int) -> bytes:
        text, seconds = b"", _share(sources, seconds)
        for unit, path in zip(sources.units, sources.unit_paths(), strict=True):
            text += _output(self._run([path, "-E"], sources, seconds), unit, seconds)
            if len(text) > jail.FILE_BYTES:
                raise _too_large(unit)
        return text

    def compile(self, sources: Sources, seconds: int) -> bytes:
        flags = [*sources.unit_paths(), *_LINK, *self.toolchain.support]
        seconds = _share(sources, seconds)
        outcome = self._run(flags, sources, seconds)
        for _ in range(_MOST_RETRIES):
            if not (outcome.code and (definitions := _missing_definitions(outcome.messages))):
                break
            flags += definitions
            outcome = self._run(flags, sources, seconds)
        if outcome.code and _CLASH.search(outcome.messages):
            # Older code may have its own `round` or `log2`, names that C99 took for <math.h>.
            older = self._run([*_C89_HEADERS, *flags], sources, seconds)
            outcome = outcome if older.code and not _was_killed(older) else older
        return _output(outcome, sources.units[0], seconds)

    def _run(self, flags: Sequence[str], sources: Sources, seconds: int) -> Outcome:
        command = [self.toolchain.cc, *_DIALECT, *sources.include_flags(), "-o", OUTPUT, *flags]
        return run_confined(self.toolchain, command, sources.scratch_files(), seconds)


def _one_file(name: str, source: bytes) -> Sources:
    return Sources({name: source}, [name], {})


def _share(sources: Sources, seconds: int) -> int:
    """The limit holds for each process, and each unit has processes of its own."""
    return max(seconds // len(sources.units), min(seconds, _LEAST_SHARE_SECONDS))


def _missing_definitions(messages: str) -> list[str]:
    names = {"".join(groups) for groups in _MISSING.findall(messages)}
    if names & {"bool", "true", "false"}:
        names |= {"bool", "true", "false"}
    return [f"-D{name}={_ON_DEMAND[name]}" for name in sorted(names & _ON_DEMAND.keys())]


def _too_large(name: str) -> ProgramError:
    return ProgramError("memory", f"{name} compiles to more than {jail.FILE_BYTES >> 20} MiB")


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
        raise _too_large(name)
    if _was_killed(outcome):
        raise SandboxError("the C compiler was killed from outside")
    if _DISK_FULL.search(messages):
        raise SandboxError("the C compiler found no space in the temporary folder")
    cause = _for_author(messages) or f"the compiler crashed (status {outcome.code})"
    raise ProgramError("crash", f"{name} does not compile:\n{cause}")


def _for_author(messages: str) -> str:
    # A chain of includes can be 200 long, and would crowd out the error at its end.
    messages = re.sub(rf"(?m)(^|from )(\./)*+({SOURCE_FOLDER})?", r"\1", messages)
    lines = [line for line in messages.splitlines() if not re.match(" {10,}from ", line)]
    return "\n".join(line[:_LINE_LENGTH] for line in lines[:_MESSAGE_LINES])
