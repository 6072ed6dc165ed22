"""What the host sends to a bot's process: one `Load`, then pairs of calls and a form."""

from typing import NamedTuple

from referee.bots.program import Program
from referee.game import Callback

ROOT = "/bot"
"""Where a bot's files appear to be."""
NATIVE_CALL = "<native>"
"""The file of a frame that stands for a compiled callback, and has that callback's name."""

INFORM = 0
"""Make the calls, and answer None."""
ASK = 1
"""Make the calls, and answer with the last one's move."""
VIEW = 2
"""As ASK, but the last call's view is packed by `worker.seats.views`."""
ORIGIN = 3
"""In place of calls comes a callback's name. Answer with the file and line of its last move."""


class Load(NamedTuple):
    """Answered with the entry file and the names of the callbacks defined."""

    program: Program
    entry: str
    """Empty unless an earlier load has found it."""
    callbacks: list[Callback]
    seed: int
    log_level: int
    log_bytes: int
    trace_returns: bool
