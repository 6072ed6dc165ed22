"""Reads the deadline and the limits that an organiser gives."""

from collections.abc import Mapping
from dataclasses import fields, replace
from datetime import datetime
from typing import Any, cast
from zoneinfo import ZoneInfo

from referee.bots.limits import Limits
from referee.errors import InputError

_EXAMPLES = "as in 2031-03-01T18:00Z, 2031-03-01T18:00+01:00 or 2031-03-01T18:00 Europe/Paris"


def read_deadline(text: str, current_time: float) -> datetime:
    """
    >>> read_deadline("2031-07-01T18:00+02:00", 0).isoformat()
    '2031-07-01T18:00:00+02:00'
    """
    moment, _, zone = text.strip().rpartition(" ")
    if not (moment and zone[:1].isalpha()):
        moment, zone = text.strip(), ""
    try:
        deadline = datetime.fromisoformat(moment)
    except ValueError:
        raise InputError(
            f"the deadline {text[:60]!r} is not a time; write it {_EXAMPLES}"
        ) from None
    if zone:
        deadline = _in_zone(deadline, zone)
    if deadline.tzinfo is None:
        raise InputError(f"the deadline {text[:60]!r} has no time zone; write it {_EXAMPLES}")
    if deadline.timestamp() <= current_time:
        raise InputError(f"the deadline {deadline.isoformat()} is in the past")
    return deadline


def _in_zone(moment: datetime, name: str) -> datetime:
    if moment.tzinfo:
        raise InputError(f"the deadline has two time zones; write it {_EXAMPLES}")
    try:
        zoned = moment.replace(tzinfo=ZoneInfo(name))
    except (KeyError, ValueError, OSError):
        raise InputError(f"there is no time zone {name[:60]!r}; write it {_EXAMPLES}") from None
    if zoned.utcoffset() != zoned.replace(fold=1).utcoffset():
        raise InputError(
            f"the clocks change in {name} at {moment.isoformat()}, so that time comes twice or "
            "never; give an offset such as +01:00 instead"
        )
    return zoned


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
    typed: dict[str, Any] = {name: kinds[name](value) for name, value in given.items()}
    return replace(usual, **typed)
