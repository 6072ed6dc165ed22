"""Who has held each seat, and from which move."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from ladder.tables.models import Seat

Ending: TypeAlias = Literal["left", "replaced", "failed"]


class Holder(NamedTuple):
    name: str
    user_id: int | None = None
    guest: str | None = None
    bot_id: int | None = None
    since: int = 0
    """How many moves had been made when they sat down."""
    steps: Sequence[int] = ()
    """How many of those each seat knew of."""
    ending: Ending | None = None


def holders_of(seat: Seat) -> list[Holder]:
    """The earliest first. Nothing is stored for a seat that has never changed hands."""
    if seat.holders:
        return [Holder(**fields) for fields in seat.holders]
    return [Holder(seat.name, seat.user_id, seat.guest, seat.bot_id)] if seat.name else []


def store_holders(seat: Seat, holders: Sequence[Holder]) -> None:
    seat.holders = [holder._asdict() for holder in holders]


def vacate(seat: Seat, ending: Ending) -> None:
    if seat.name:
        *earlier, last = holders_of(seat)
        store_holders(seat, [*earlier, last._replace(ending=ending)])
    seat.name = seat.bot_id = None


def occupy(seat: Seat, holder: Holder) -> None:
    """The seat must be open."""
    if seat.holders:
        store_holders(seat, [*holders_of(seat), holder])
    seat.name, seat.user_id, seat.guest = holder.name, holder.user_id, holder.guest
    seat.bot_id, seat.since = holder.bot_id, holder.since


def earlier_name(seat: Seat, viewer: int, step: int) -> str | None:
    """Who made the move after the viewer's `step`, unless it was the seat's present holder."""
    holders = holders_of(seat)
    sat = [each for each in holders[1:] if each.steps[viewer] <= step]
    holder = sat[-1] if sat else holders[0] if holders else None
    return holder.name if holder and holder.ending else None
