"""Lets whoever runs bots and compilers pause or end their work. Local play sets no checkpoints."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Protocol


class Child(Protocol):
    while_waiting: Callable[[], None]
    """Called often while the child is slow to answer. It may raise, which ends the child."""

    def set_paused(self, is_paused: bool) -> None: ...


class Checkpoints(Protocol):
    def checkpoint(self) -> None:
        """Called where the work can wait. It may take any length of time, or raise."""

    def watch(self, child: Child) -> None:
        """Called with each new child, which is then paused whenever a checkpoint waits."""


CHECKPOINTS: ContextVar[Checkpoints | None] = ContextVar("checkpoints", default=None)
"""A player keeps the value that this had when it was seated."""


def checkpoint() -> None:
    if checkpoints := CHECKPOINTS.get():
        checkpoints.checkpoint()


def watch(child: Child) -> None:
    if checkpoints := CHECKPOINTS.get():
        checkpoints.watch(child)
