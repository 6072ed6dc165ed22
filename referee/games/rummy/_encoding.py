"""Seven-card rummy as numbers. docs/guides/learning.md lists them."""

from collections.abc import Sequence

from referee.encoding import Encoding, zeros
from referee.game import Move
from referee.games.rummy._view import EXPOSED, STOCK, View

_CARDS = 52
_HAND, _EXPOSED, _PILE, _GIVING_BACK = range(0, 4 * _CARDS, _CARDS)
_ROUND, _STOCK_SIZE, _OTHERS = range(_GIVING_BACK + 1, _GIVING_BACK + 4)
_REFUSED = _CARDS
_PER_SEAT = 2 * _CARDS
_ROUNDS_REMEMBERED = 10
_TAKE, _DRAW = _CARDS, _CARDS + 1


def features(view: View) -> Sequence[float]:
    you, players = view.you, view.players
    row = zeros(_OTHERS + _PER_SEAT * (players - 1))
    for card in view.hand:
        row[_HAND + card] = 1.0
    for card in view.pile:
        row[_PILE + card] = 1.0
    row[_EXPOSED + view.exposed] = 1.0
    row[_GIVING_BACK] = view.asked == "phase1"
    row[_ROUND] = min(view.round / 150, 1.0)
    row[_STOCK_SIZE] = view.stock_size / _CARDS
    for _, who, exposed, choice, returned in view.history[-_ROUNDS_REMEMBERED * players :]:
        if who != you:
            taken = _OTHERS + _PER_SEAT * ((who - you) % players - 1)
            row[taken + exposed + (0 if choice == EXPOSED else _REFUSED)] = 1.0
            row[taken + returned] = 0.0
            row[taken + _REFUSED + returned] = 1.0
    return row


def moves(view: View) -> dict[int, Move]:
    if view.asked is None or view.turn != view.you:
        return {}
    if view.asked == "phase0":
        return {_TAKE: EXPOSED, _DRAW: STOCK}
    return {card: card for card in view.hand}


ENCODING = Encoding(1, features, lambda view: _CARDS + 2, moves)
