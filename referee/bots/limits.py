"""A bot's limits, which local play and the server share. `make docs` lists them in the manual."""

import os
from dataclasses import dataclass, fields
from typing import Self

from referee.bots.log import DEFAULT_LOG_BYTES
from referee.errors import InputError

MIB = 1024 * 1024


@dataclass(frozen=True)
class Limits:
    upload_bytes: int = 2 * MIB
    """An upload, as it is sent."""
    unpacked_bytes: int = 8 * MIB
    """An archive's files together."""
    unpacked_files: int = 200
    """The number of files in an archive."""
    memory_bytes: int = 128 * MIB
    """For Python, above the idle interpreter. For C, static data, stack and overhead."""
    c_heap_bytes: int = 512 * 1024
    """What a [C player](../guides/c-players.md) has asked for and not yet freed."""
    c_compile_seconds: int = 10
    """CPU time for each step of the C compiler."""
    wasm_compile_seconds: int = 20
    """CPU time to compile a WebAssembly module, in 1 GiB, to at most 48 MiB of code."""
    fuel_per_second: int = 2_000_000_000
    """Turns the limits in seconds into [fuel](../guides/webassembly.md#fuel-and-limits)."""
    load_seconds: float = 5.0
    """CPU time to load, with `powerup`."""
    game_seconds: float = 2.0
    """CPU time for one game, and again for `shutdown`."""
    log_bytes: int = DEFAULT_LOG_BYTES
    """A bot's messages in one match. The rest is cut, with a notice."""
    time_left: bool = True
    """Whether `referee.time_left` answers. Only a contest switches it off, for exact reruns."""

    @classmethod
    def from_environment(cls) -> Self:
        """Each limit is also a setting: CARDHALL_GAME_SECONDS and so on."""
        given = {}
        for field in fields(cls):
            name = f"CARDHALL_{field.name.upper()}"
            if field.type is bool or (text := os.environ.get(name)) is None:
                continue
            kind = int if field.type is int else float
            try:
                given[field.name] = value = kind(text)
            except ValueError:
                value = 0
            if not 0 < value < 2**48:
                whole = "whole " if kind is int else ""
                raise InputError(f"{name} must be a {whole}number above 0, not {text!r}")
        return cls(**given)  # type: ignore[arg-type]


def size_in_words(size: int) -> str:
    """
    >>> size_in_words(2 * MIB), size_in_words(1000)
    ('2 MiB', '1,000 bytes')
    """
    return f"{size // MIB} MiB" if size % MIB == 0 else f"{size:,} bytes"
