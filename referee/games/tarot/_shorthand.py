"""From one of a seat's cards to its next, a view changes by a few cards, sent as a byte each."""

from operator import getitem, itemgetter
from typing import TYPE_CHECKING, Any

from referee.game import Shorthand
from referee.games.tarot._cards import DECK, PLACE
from referee.games.tarot._view import Play, Trick

if TYPE_CHECKING:
    from referee.games.tarot._rules import TarotState

_PLAYS = [{card: Play(seat, card) for card in DECK} for seat in range(5)]
_PLAYS_FROM = {
    players: [_PLAYS[seat:players] + _PLAYS[:seat] for seat in range(players)]
    for players in (3, 4, 5)
}
"""For each size of table and each seat: the events of that seat and those after it, by card."""


def _write(state: "TarotState") -> bytes | None:
    """The last trick's winner, that trick, the one in progress, and the legal cards."""
    if state.rounds < 2 or (state.rounds == 2 and state.handful_sizes):
        return None
    cards = (*state.tricks[-1].cards, *state.trick)
    if state.called in cards:  # It shows who the partner is.
        return None
    return bytes((state.leader, *itemgetter(*cards, *state.legal)(PLACE)))


def _read(fields: tuple[Any, ...], note: bytes) -> tuple[Any, ...]:
    you, players, hand = fields[:3]
    leader, seen, history = fields[-3:]
    winner, cards = note[0], itemgetter(*note)(DECK)
    mine_at, trick_at = 1 + len(seen), 1 + players
    legal_at = trick_at + (you - winner) % players
    trick, legal = cards[trick_at:legal_at], cards[legal_at:]
    plays_from, played = _PLAYS_FROM[players], hand.index(cards[mine_at])
    history += (
        *map(getitem, plays_from[you], cards[mine_at:trick_at]),
        tuple.__new__(Trick, (leader, cards[1:trick_at], winner)),
        *map(getitem, plays_from[winner], trick),
    )
    hand = hand[:played] + hand[played + 1 :]
    return you, players, hand, "play", you, legal, *fields[6:-3], winner, trick, history


SHORTHAND = Shorthand(_write, _read)
