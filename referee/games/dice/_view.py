"""What the player knows."""

from dataclasses import dataclass
from typing import NamedTuple

from referee.games.dice._cards import make_deck


class Roll(NamedTuple):
    """A round began."""

    round: int
    roll: int
    """1 also when the deck was empty."""
    dealt: tuple[int, ...]


class Discard(NamedTuple):
    round: int
    card: int


class Meld(NamedTuple):
    round: int
    cards: tuple[int, ...]


Event = Roll | Discard | Meld


@dataclass(slots=True)
class View:
    you: int
    round: int
    roll: int
    ranks: int
    hand: tuple[int, ...]
    """In the order dealt."""
    deck_size: int
    history: tuple[Event, ...]

    @property
    def asked(self) -> str | None:
        return question(self.roll) if self.hand else None


def question(roll: int) -> str:
    return "meld" if roll > 1 else "discard"


def cards_in_deck(view: View) -> list[int]:
    """The cards not yet dealt, rank by rank.

    >>> hand = (101, 201, 301, 401, 102, 202)
    >>> cards_in_deck(View(0, 1, 1, 3, hand, 5, (Roll(1, 1, ()), Discard(1, 403))))
    [302, 402, 103, 203, 303]
    """
    seen = set(view.hand)
    for event in view.history:
        if isinstance(event, Meld):
            seen.update(event.cards)
        elif isinstance(event, Discard):
            seen.add(event.card)
    return [card for card in make_deck(view.ranks) if card not in seen]
