"""What a seat may know."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from referee.games.joker._cards import JOKERS_A_PACK
from referee.games.joker._melds import OPENING, Meld

HAND_SIZE = 11
FIRST_DISCARDS = 2
LAST_ROUND = 150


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
    opening: int = OPENING
    """What a first meld must be worth."""
    jokers: int = JOKERS_A_PACK
    """In each pack."""
    last_round: int = LAST_ROUND

    @property
    def asked(self) -> str | None:
        if not self.history:
            return "start"
        last = self.history[-1]
        if last.action != "discard":
            return "turn"
        left = self.hand_sizes[last.who]
        if ends_the_game(self, last.who, left) and not (left and _last_round_has_just_begun(self)):
            return None
        return "draw"

    @property
    def turn(self) -> int:
        """The seat that is asked or, once the game is over, that moved last."""
        last = self.history[-1].who if self.history else 0
        return (last + 1) % len(self.hand_sizes) if self.asked == "draw" else last


def dealt_sizes(seats: int) -> list[int]:
    return [HAND_SIZE + FIRST_DISCARDS, *[HAND_SIZE] * (seats - 1)]


def ends_the_game(view: View, seat: int, cards_left: int) -> bool:
    """Whether a seat's discard does. Seat 1 has the first turn, so a round ends with seat 0's."""
    return not cards_left or (seat == 0 and view.round == view.last_round)


def _last_round_has_just_begun(view: View) -> bool:
    """Seat 0's discard both ends a round and begins the next, so the round alone cannot tell."""
    discards = sum(event.who == 0 and event.action == "discard" for event in view.history)
    return discards - FIRST_DISCARDS < view.last_round
