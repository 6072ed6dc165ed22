"""What a seat may know."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from referee.games.joker._melds import Meld


class Event(NamedTuple):
    """One thing that every seat saw."""

    who: int
    action: Literal["stock", "pile", "shuffle", "meld", "add", "swap", "discard"]
    cards: tuple[str, ...] = ()
    """Empty for a draw from the stock; for a shuffle, the discards in the order that they lay."""
    meld: int | None = None
    """The number of the meld that was laid or changed."""


@dataclass(slots=True)
class View:
    """`hand_sizes` and `opened` are indexed by seat."""

    you: int
    round: int
    hand: tuple[str, ...]
    """The newest card is last."""
    table: tuple[Meld, ...]
    """A meld's number is its index, and never changes."""
    pile: tuple[str, ...]
    """The discards, the top one last."""
    stock_size: int
    hand_sizes: tuple[int, ...]
    opened: tuple[bool, ...]
    """Whether each seat has laid its first meld."""
    packs: int
    history: tuple[Event, ...]
