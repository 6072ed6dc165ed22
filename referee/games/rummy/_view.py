"""What a seat may know."""

from dataclasses import dataclass
from typing import NamedTuple

EXPOSED, STOCK = 0, 1
LAST_ROUND = 150


class Turn(NamedTuple):
    round: int
    who: int
    exposed: int
    choice: int
    returned: int


@dataclass(slots=True)
class View:
    you: int
    round: int
    hand: tuple[int, ...]
    """The newest card is last."""
    pile: tuple[int, ...]
    """The face-up cards, the top one last."""
    stock_size: int
    players: int
    asked: str | None
    turn: int
    """The seat that is asked."""
    exposed: int
    """The card that this seat can take or, in `phase1`, could have taken."""
    choice: int | None
    """In `phase1`, its answer to `phase0`."""
    winner: int | None
    history: tuple[Turn, ...]
    ace_high: bool = True
    wrap: bool = False
    last_round: int = LAST_ROUND
