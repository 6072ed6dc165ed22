"""What the referee's side sends to a C guest first: `Vet`, or `LoadC` in the place of `Load`."""

from typing import NamedTuple

from referee.game import Callback
from worker.seats.requests import Load


class Vet(NamedTuple):
    """Answered with None if the player may be loaded. None of its code is run."""

    file: str
    preprocessed: bytes
    image: bytes
    """Empty if it did not compile. A forbidden call may be the reason, and is the clearer one."""
    header: str
    callbacks: list[Callback]


class Build(NamedTuple):
    entry: str
    """The file that holds the callbacks."""
    runtime: bytes
    image: bytes


class LoadC(NamedTuple):
    load: Load
    build: Build
    heap_bytes: int
