"""Reads a contest's limits. An audit does so too, where there is no database."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any, cast

from referee.bots.limits import MIB, Limits
from referee.errors import InputError

# Anything less was meant in another unit, and would make every bot foul.
_LEAST_BYTES = {"memory_bytes": MIB, "c_heap_bytes": 1024, "unpacked_bytes": 1024}


def read_limits(given: Mapping[str, float], usual: Limits) -> Limits:
    """
    >>> read_limits({"game_seconds": 0.5}, Limits()).game_seconds
    0.5
    """
    kinds = {field.name: cast(type, field.type) for field in fields(Limits)}
    for name, value in given.items():
        if name not in kinds:
            raise InputError(f"there is no limit {name[:40]!r}; the limits are {', '.join(kinds)}")
        if kinds[name] is bool:
            if value not in (0, 1):
                raise InputError(f"the limit {name} is 1 for on or 0 for off, not {value}")
        elif not 0 < value < 2**48 or kinds[name](value) != value:
            whole = "whole " if kinds[name] is int else ""
            raise InputError(f"the limit {name} must be a {whole}number above 0, not {value}")
        if value < (least := _LEAST_BYTES.get(name, 0)):
            raise InputError(
                f"the limit {name} is in bytes and at least {least:,}, not {value:g}; "
                f"{value:g} MiB is {round(value * MIB)}"
            )
    typed: dict[str, Any] = {name: kinds[name](value) for name, value in given.items()}
    return replace(usual, **typed)
