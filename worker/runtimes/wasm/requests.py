"""What the host sends to a WebAssembly guest."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias


class Compile(NamedTuple):
    """Answered with the compiled module in base64, a piece for each request, and last with ""."""

    module: bytes
    memory_bytes: int


class Terms(NamedTuple):
    """All that an instance needs besides its code."""

    entry: str
    files: Mapping[str, bytes]
    """By path from the module's own folder."""
    seed: int
    memory_bytes: int
    fuel_per_second: int
    load_fuel: int
    game_fuel: int


Question: TypeAlias = tuple[int | None, bytes]
"""The seat's seed if a game begins, and the line of JSON up to its last field, the fuel."""
