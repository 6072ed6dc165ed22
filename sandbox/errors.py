"""A failure of the sandbox and a fault of the program in it are never confused."""

from typing import NamedTuple


class SandboxError(Exception):
    """Our own failure, which must cost the program nothing."""


class Frame(NamedTuple):
    file: str
    line: int
    function: str


class ProgramError(Exception):
    """The program's own fault. Its process is gone. Every field may be of its own making."""

    traceback = ""
    reported = False
    """Whether the child itself said so, rather than the host finding out."""

    def __init__(self, kind: str, message: str, frames: tuple[Frame, ...] = ()) -> None:
        super().__init__(message)
        self.kind = kind
        self.message = message
        self.frames = frames
        """Where a process that could not speak for itself was stopped, outermost call first."""
