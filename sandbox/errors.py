"""Two kinds of error: a failure of the sandbox, and a fault of the program that runs in it."""

from typing import NamedTuple


class SandboxError(Exception):
    """Our own failure, which must cost the program nothing."""


class Frame(NamedTuple):
    file: str
    line: int
    function: str


class ProgramError(Exception):
    """The program's own fault. Its process is gone. It may have forged any field."""

    traceback = ""
    reported = False
    """Whether the child itself said so, rather than the host finding out."""

    def __init__(self, kind: str, message: str, frames: tuple[Frame, ...] = ()) -> None:
        super().__init__(message)
        self.kind = kind
        self.message = message
        self.frames = frames
        """The stack of a process that died without reporting, outermost call first."""
