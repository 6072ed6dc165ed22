"""From one of a seat's cards to its next, a view changes by a few cards, sent as a byte each."""

from operator import getitem, itemgetter
from typing import Any

from referee.game import Shorthand
from referee.games.tarot._cards import DECK, PLACE
from referee.games.tarot._view import Play, Trick, View

_PLAYS = [{card: Play(seat, card) for card in DECK} for seat in range(5)]
_PLAYS_FROM = {
    players: [_PLAYS[seat:players] + _PLAYS[:seat] for seat in range(players)]
    for players in (3, 4, 5)
}
"""For each size of table and each seat: the events of that seat and those after it, by card."""


def _write(last: View, view: View) -> bytes | None:
    """The last trick's winner, then the rest of its cards, the new trick, and the legal cards."""
    trick, history, seen = view.trick, view.history, len(last.trick)
    if (
        view.asked == last.asked == "play"
        and len(history) - len(last.history) == view.players - seen + 1 + len(trick)
        and view.partner == last.partner
        and view.alone == last.alone
    ):
        closed: Any = history[~len(trick)]
        return bytes((view.leader, *itemgetter(*closed.cards[seen:], *trick, *view.legal)(PLACE)))
    return None


def _read(fields: tuple[Any, ...], note: bytes) -> tuple[Any, ...]:
    you, players, hand = fields[:3]
    leader, trick, history = fields[-3:]
    winner, cards = note[0], itemgetter(*note)(DECK)
    trick_at = 1 + players - len(trick)
    legal_at = trick_at + (you - winner) % players
    closing, opening = cards[1:trick_at], cards[trick_at:legal_at]
    plays_from, played = _PLAYS_FROM[players], hand.index(cards[1])
    history += (
        *map(getitem, plays_from[you], closing),
        tuple.__new__(Trick, (leader, trick + closing, winner)),
        *map(getitem, plays_from[winner], opening),
    )
    hand, legal = hand[:played] + hand[played + 1 :], cards[legal_at:]
    return you, players, hand, "play", you, legal, *fields[6:-3], winner, opening, history


SHORTHAND = Shorthand(_write, _read)
