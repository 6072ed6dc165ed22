"""Lets whoever runs sandboxed bots pause or end their play. Local play sets no checkpoints."""

from contextvars import ContextVar
from typing import Protocol

from sandbox.host.process import Process


class Checkpoints(Protocol):
    def before_request(self) -> None:
        """Called while no bot is running. It may take any length of time, or raise."""

    def watch(self, process: Process) -> None:
        """Called with each new process of a bot."""


CHECKPOINTS: ContextVar[Checkpoints | None] = ContextVar("checkpoints", default=None)
"""A player keeps the value that this had when it was seated."""
