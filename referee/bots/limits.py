"""A bot's limits, which local play and the server share."""

import os
from dataclasses import dataclass, fields
from typing import Self

from referee.bots.log import DEFAULT_LOG_BYTES
from referee.errors import InputError

MIB = 1024 * 1024


@dataclass(frozen=True)
class Limits:
    upload_bytes: int = 2 * MIB
    unpacked_bytes: int = 8 * MIB
    unpacked_files: int = 200
    memory_bytes: int = 128 * MIB
    c_heap_bytes: int = 512 * 1024
    c_compile_seconds: int = 10
    wasm_compile_seconds: int = 20
    fuel_per_second: int = 2_000_000_000
    """Turns the limits in seconds into fuel, for WebAssembly."""
    load_seconds: float = 5.0
    game_seconds: float = 2.0
    log_bytes: int = DEFAULT_LOG_BYTES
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
