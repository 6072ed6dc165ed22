"""What the strategy functions share: reading a move of their kind, and ranking the suits."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.errors import IllegalMoveError
from referee.games.tarot._cards import JACK, RANK, SUITS
from referee.games.tarot._declarations import BIDS, DOG_SIZE, discard_from
from referee.games.tarot._view import View
from referee.wording import brief

_KINDS = {"bid": "a bid", "call": "a call", "discard": "a discard", "play": "a card to play"}


class ByLength(NamedTuple):
    shortest: int
    second_shortest: int
    second_longest: int
    longest: int


def by_length(hand: Sequence[str], cards: Sequence[str]) -> ByLength:
    """How many of `cards` each suit has. Of equal suits, the earlier in SUITS is the shorter."""
    held, counted = [card[0] for card in hand], [card[0] for card in cards]
    return ByLength(*map(counted.count, sorted(SUITS, key=held.count)))


def read_bid(function: str, view: View, move: object) -> int:
    """The bid's level, from 0 for a pass."""
    if view.asked == "bid" and isinstance(move, str) and move in BIDS:
        return BIDS.index(move)
    raise _refusal(function, "bid", view, f"{brief(move)} is not one of {', '.join(BIDS)}")


def read_call(function: str, view: View, move: object) -> str:
    is_card = isinstance(move, str) and move in RANK
    if view.asked == "call" and is_card and str(move)[0] in SUITS and RANK[str(move)] >= JACK:
        return str(move)
    raise _refusal(function, "call", view, f"{brief(move)} is not a court card")


def read_discard(function: str, view: View, move: object) -> list[str]:
    problem = ""
    if view.asked == "discard":
        try:
            return discard_from(view.hand, move, DOG_SIZE[view.players])
        except IllegalMoveError as reason:
            problem = str(reason)
    raise _refusal(function, "discard", view, problem)


def read_card(function: str, view: View, move: object) -> str:
    if view.asked == "play" and isinstance(move, str) and move in view.hand:
        return move
    raise _refusal(function, "play", view, f"{brief(move)} is not a card of the hand")


def _refusal(function: str, asked: str, view: View, problem: str) -> IllegalMoveError:
    if view.asked != asked:
        problem = f"this view asks for {view.asked or 'no move'}"
    return IllegalMoveError(f"strategy.{function} describes {_KINDS[asked]}, but {problem}")
