"""What a seat may know, and whose turn that makes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from referee.games.tiles._plays import OPENING_VALUE
from referee.games.tiles._tiles import COPIES


class Turn(NamedTuple):
    """One move, as a seat knows it."""

    who: int
    action: Literal["play", "draw", "pass"]
    tiles: tuple[str, ...]
    """The rack tiles that were placed, or the tile that you drew. Otherwise empty."""


@dataclass(slots=True)
class TilesView:
    """All that one seat may know."""

    you: int
    round: int
    hand: tuple[str, ...]
    """Your rack, the newest tile last."""
    table: tuple[tuple[str, ...], ...]
    opened: bool
    """Whether you have made your first play."""
    seats_opened: tuple[bool, ...]
    rack_sizes: tuple[int, ...]
    pool_size: int
    finished: tuple[int, ...]
    """The seats that have emptied their racks, the first one first."""
    play_on: bool
    history: tuple[Turn, ...]
    opening: int = OPENING_VALUE
    """What a first play must be worth."""
    jokers: int = COPIES
    """In the whole game."""

    @property
    def asked(self) -> str | None:
        return None if is_over(self.rack_sizes, self.play_on, self.history) else "turn"

    @property
    def turn(self) -> int:
        """The seat that is asked or, once the game is over, that moved last."""
        if not self.history:
            return 0
        last = self.history[-1].who
        return next_seat(self.rack_sizes, last) if self.asked else last


def is_over(rack_sizes: Sequence[int], play_on: bool, history: Sequence[Turn]) -> bool:
    playing = len(rack_sizes) - rack_sizes.count(0)
    if playing < len(rack_sizes) and (playing == 1 or not play_on):
        return True
    return [turn.action for turn in history[-playing:]] == ["pass"] * playing


def next_seat(rack_sizes: Sequence[int], seat: int) -> int:
    seat = (seat + 1) % len(rack_sizes)
    return seat if rack_sizes[seat] else next_seat(rack_sizes, seat)
