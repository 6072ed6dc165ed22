"""Lets whoever runs sandboxed bots pause or end their play. Local play sets no checkpoints."""

from contextvars import ContextVar
from typing import Protocol


class Checkpoints(Protocol):
    def before_request(self) -> None:
        """Called while no bot is running. It may take any length of time, or raise."""

    def while_waiting(self) -> None:
        """Called many times a second while a bot is slow to answer. It may only raise."""


CHECKPOINTS: ContextVar[Checkpoints | None] = ContextVar("checkpoints", default=None)
"""A player keeps the value that this had when it was seated."""
