"""Reads a deadline as people type it, and refuses one that could mean two instants."""

import re
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from referee.errors import InputError

_EXAMPLES = "as in 2031-03-01T18:00Z, 2031-03-01T18:00+01:00 or 2031-03-01 18:00 Europe/Paris"
_DEADLINE = re.compile(
    r"(?P<date>\d{4}-\d\d?-\d\d?|\d{8}|\d{4}-?W\d\d-?\d)"
    r"(?:(?:T|,? (?:at )?)(?P<time>\d[\d:.,]*) ?(?P<half>[ap]m\b)?)? ?(?P<zone>.*)",
    re.IGNORECASE | re.ASCII,
)
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-])(\d\d?)(?::?([0-5]\d))?(?::00)?", re.IGNORECASE)
# The zone database keeps these fixed all year, but people use them for a place's own time.
_WINTER_NAMES = {"EST": "America/New_York", "MST": "America/Denver"}


def read_deadline(text: str, current_time: float) -> datetime:
    """
    >>> read_deadline("2031-07-01 9:00 asia/kolkata", 0).isoformat()
    '2031-07-01T09:00:00+05:30'
    """
    quoted = f"the deadline {text[:60]!r}"
    not_a_time = InputError(f"{quoted} is not a time; write it {_EXAMPLES}")
    if not (parts := _DEADLINE.fullmatch(" ".join(text[:200].replace("−", "-").split()))):
        raise not_a_time
    if not parts["time"]:
        missing = "no time of day" if parts["zone"] else "no time zone and no time of day"
        raise InputError(f"{quoted} has {missing}; write it {_EXAMPLES}")
    try:
        moment = _local_time(parts["date"], parts["time"], (parts["half"] or "").lower())
    except ValueError:
        raise not_a_time from None
    if not parts["zone"]:
        raise InputError(f"{quoted} has no time zone; write it {_EXAMPLES}")
    if moment.year > 9000:
        raise InputError(f"{quoted} is too far ahead")
    deadline = moment.replace(tzinfo=_zone(parts["zone"], moment))
    if deadline.timestamp() <= current_time:
        raise InputError(f"the deadline {deadline.isoformat()} is in the past")
    return deadline


@cache
def zone_names() -> dict[str, str]:
    """Each zone's name, by its lower-case form."""
    return {name.lower(): name for name in sorted(available_timezones() - {"localtime"})}


def _local_time(date: str, time: str, half: str) -> datetime:
    if "W" not in date:
        date = re.sub(r"(?<=-)(\d)\b", r"0\1", date)
    time = re.sub(r"^(\d)\b", r"0\1", time)
    if re.fullmatch(r"\d\d[.,]\d*", time):  # Python would read 18.30 as a part of a second.
        raise ValueError(time)
    moment = datetime.fromisoformat(f"{date}T{time}")
    if half and not 1 <= moment.hour <= 12:
        raise ValueError(time)
    return moment.replace(hour=moment.hour % 12 + 12 * (half == "pm")) if half else moment


def _zone(text: str, moment: datetime) -> tzinfo:
    if (offset := _OFFSET.fullmatch(text)) and int(offset[2]) < 24:
        size = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-size if offset[1] == "-" else size)
    key = text.lower().replace(" ", "_")
    if (name := zone_names().get("utc" if key == "z" else key)) is None:
        if re.match(r"(Z|[+-][\d:]+) \w", text):
            raise InputError(f"the deadline has two time zones; write it {_EXAMPLES}")
        raise InputError(f"there is no time zone {text[:60]!r}; write it {_EXAMPLES}")
    zone = ZoneInfo(name)
    if (place := _WINTER_NAMES.get(name)) and ZoneInfo(place).dst(moment):
        raise InputError(
            f"{name} is winter time, and {place} is on summer time on {moment.date()}; "
            f"give a place, such as {place}, or an offset"
        )
    if zone.utcoffset(moment) != zone.utcoffset(moment.replace(fold=1)):
        raise InputError(
            f"the clocks change in {name} at {moment.isoformat()}, so that time comes twice or "
            "never; give an offset such as +01:00 instead"
        )
    return zone
