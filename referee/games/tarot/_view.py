"""What a seat may know: its view, and the public events in the view's history."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias


class Bid(NamedTuple):
    seat: int
    bid: str


class Call(NamedTuple):
    seat: int
    card: str


class Dog(NamedTuple):
    """The dog is shown, and goes to the taker."""

    seat: int
    cards: tuple[str, ...]


class Discard(NamedTuple):
    """The taker has set cards aside. Only the trumps among them are shown."""

    seat: int
    trumps: tuple[str, ...]


class Slam(NamedTuple):
    """The taker announces a slam."""

    seat: int


class Handful(NamedTuple):
    seat: int
    cards: tuple[str, ...]


class Play(NamedTuple):
    seat: int
    card: str


class Trick(NamedTuple):
    """A finished trick, with its cards from the leader's on."""

    leader: int
    cards: tuple[str, ...]
    winner: int


class Score(NamedTuple):
    """The last event of a deal that was played out."""

    attack: tuple[int, ...]
    """The taker, and then the partner if there is one."""
    attack_half_points: int
    defence_half_points: int
    oudlers: int
    """The attack's."""
    margin: int
    """Whole points above the target; the contract is made at 0 or more."""
    petit: int
    """1 or -1 when the attack or the defence took T1 in the last trick."""
    slam_bonus: int
    unit: int
    """What each defender pays."""


Event: TypeAlias = Bid | Call | Dog | Discard | Slam | Handful | Play | Trick | Score


@dataclass(slots=True)
class View:
    """All that one seat may know. The defaults let a test name only the fields that it needs."""

    you: int = 0
    players: int = 4
    hand: tuple[str, ...] = ()
    """In the order of DECK. While the taker discards, it includes the dog."""
    asked: str | None = None
    """The callback that gives the next move; None once the game is over."""
    turn: int = 0
    """The seat that makes that move."""
    legal: tuple[str, ...] = ()
    """On your turn: the bids, calls or cards to choose from, or those a list may be made of."""
    taker: int | None = None
    """During the bidding, the best bidder so far."""
    contract: str | None = None
    called: str | None = None
    partner: int | None = None
    """The taker's partner, if there is one and you know who."""
    alone: bool = True
    """Whether you know that the taker has no partner."""
    dog: tuple[str, ...] = ()
    """Empty unless it was shown."""
    discard: tuple[str, ...] = ()
    """All of it for the taker, and only its trumps for the others."""
    slam: bool = False
    leader: int = 0
    trick: tuple[str, ...] = ()
    """The trick in progress, from the leader's card on."""
    history: tuple[Event, ...] = ()


def is_ally(view: View, seat: int) -> bool | None:
    """Whether `seat` is on your side; None while that is a secret.

    >>> view = View(you=1, players=5, taker=0, called="S14", alone=False)
    >>> is_ally(view, 0), is_ally(view, 1), is_ally(view, 2)
    (False, True, None)
    """
    if seat == view.you:
        return True
    sides_known = view.alone or view.partner is not None
    if view.taker is None or view.asked in ("bid", "call"):
        return None
    if seat != view.taker and not sides_known:
        return None
    attack = (view.taker, view.partner)
    return (seat in attack) == (view.you in attack)
