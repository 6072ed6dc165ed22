"""From one of a seat's cards to its next, a view changes by a few cards, sent as a byte each.

Just after a switch of process, plain loops are quicker than `map` and `itemgetter`, whose code the
processor would first have to fetch.
"""

from typing import TYPE_CHECKING, Any

from referee.game import Shorthand
from referee.games.tarot._cards import DECK, PLACE
from referee.games.tarot._view import Event, Play, Trick

if TYPE_CHECKING:
    from referee.games.tarot._rules import TarotState

_PLAYS = [[Play(seat, card) for card in DECK] for seat in range(5)]


def _write(state: "TarotState") -> bytes | None:
    """The last trick's winner, the cards played since the seat's last turn, and the legal cards."""
    if state.rounds < 2 or (state.rounds == 2 and state.handful_sizes):
        return None
    leader, cards, winner = state.tricks[-1]
    played = [*cards[(state.seat - leader) % state.players :], *state.trick]
    if state.called and state.called in played:  # It shows who the partner is.
        return None
    note = [winner]
    played += state.legal
    for card in played:
        note.append(PLACE[card])
    return bytes(note)


def _read(fields: tuple[Any, ...], note: bytes) -> tuple[str, tuple[Any, ...]]:
    you, players, hand = fields[:3]
    leader, trick, history = fields[-3:]
    hand, trick = list(hand), list(trick)
    winner, at, seat = note[0], 1, you
    hand.remove(DECK[note[1]])
    news: list[Event] = []
    while at == 1 or seat != you:
        news.append(_PLAYS[seat][note[at]])
        trick.append(DECK[note[at]])
        at, seat = at + 1, (seat + 1) % players
        if len(trick) == players:
            news.append(tuple.__new__(Trick, (leader, tuple(trick), winner)))
            trick, seat = [], winner
    legal = []
    for place in note[at:]:
        legal.append(DECK[place])
    changed = (you, players, tuple(hand), "play", you, tuple(legal))
    return "play", changed + fields[6:-3] + (winner, tuple(trick), history + tuple(news))


SHORTHAND = Shorthand(_write, _read)
