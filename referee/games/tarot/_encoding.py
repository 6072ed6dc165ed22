"""French Tarot as numbers. docs/learning.md lists them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from referee.encoding import Encoding, zeros
from referee.game import Move
from referee.games.tarot._cards import (
    DECK,
    EXCUSE,
    HALF_POINTS,
    KING,
    PLACE,
    RANK,
    SUITS,
    TRUMPS,
    in_order,
)
from referee.games.tarot._declarations import BIDS, HANDFUL_SIZES, make_discard
from referee.games.tarot._view import Bid, Handful, Play, Trick, View

_CARDS = len(DECK)
_QUESTIONS = ("bid", "call", "discard", "slam", "handful", "play")
_VOIDS = {suit: place for place, suit in enumerate((*SUITS, TRUMPS))}
_ALL_HALF_POINTS = sum(HALF_POINTS.values())

_HAND, _TRICK, _DOG, _DISCARD, _CALLED, _ASKED = range(0, 6 * _CARDS, _CARDS)
_SLAM, _ALONE, _SEATS = range(_ASKED + len(_QUESTIONS), _ASKED + len(_QUESTIONS) + 3)
# Within each seat's part:
_PLAYED, _SHOWN, _BID = range(0, 3 * _CARDS, _CARDS)
_VOID = _BID + len(BIDS)
_TAKER, _PARTNER, _LEADER, _POINTS, _PER_SEAT = range(_VOID + len(_VOIDS), _VOID + len(_VOIDS) + 5)

_PARTS = {
    (players, you): [_SEATS + _PER_SEAT * ((seat - you) % players) for seat in range(players)]
    for players in HANDFUL_SIZES
    for you in range(players)
}
"""Where each seat's part begins."""

_ACTIONS = {name: action for action, name in enumerate((*DECK, *BIDS))}
_DECLINE, _ANNOUNCE, _FIRST_HANDFUL = range(len(_ACTIONS), len(_ACTIONS) + 3)
_FIRST_DISCARD = _FIRST_HANDFUL + 3
_ACTION_COUNT = _FIRST_DISCARD + 3 + len(SUITS)


def features(view: View) -> Sequence[float]:
    row, parts = zeros(_SEATS + _PER_SEAT * view.players), _PARTS[view.players, view.you]
    groups = (_HAND, view.hand), (_TRICK, view.trick), (_DOG, view.dog), (_DISCARD, view.discard)
    for start, cards in groups:
        for card in cards:
            row[start + PLACE[card]] = 1.0
    if view.called:
        row[_CALLED + PLACE[view.called]] = 1.0
    if view.asked:
        row[_ASKED + _QUESTIONS.index(view.asked)] = 1.0
    row[_SLAM], row[_ALONE] = view.slam, view.alone
    for role, seat in (_TAKER, view.taker), (_PARTNER, view.partner), (_LEADER, view.leader):
        if seat is not None:
            row[parts[seat] + role] = 1.0
    _add_history(row, parts, view.history)
    return row


def _add_history(row: Any, parts: list[int], history: Sequence[Any]) -> None:
    led, points = "", 0
    for event in history:
        kind = type(event)
        if kind is Play:
            part, card = parts[event.seat], event.card
            row[part + _PLAYED + PLACE[card]] = 1.0
            points += HALF_POINTS[card]
            suit = card[0]
            if suit == led or card == EXCUSE:
                continue
            if not led:
                led = suit
                continue
            row[part + _VOID + _VOIDS[led]] = 1.0
            if suit != TRUMPS:
                row[part + _VOID + _VOIDS[TRUMPS]] = 1.0
        elif kind is Trick:
            row[parts[event.winner] + _POINTS] += points / _ALL_HALF_POINTS
            led, points = "", 0
        elif kind is Bid:
            row[parts[event.seat] + _BID + BIDS.index(event.bid)] = 1.0
        elif kind is Handful:
            for card in event.cards:
                row[parts[event.seat] + _SHOWN + PLACE[card]] = 1.0


def moves(view: View) -> dict[int, Move]:
    if view.turn != view.you:
        return {}
    if view.asked == "slam":
        return {_DECLINE: False, _ANNOUNCE: True}
    if view.asked == "handful":
        sizes = enumerate(HANDFUL_SIZES[view.players], _FIRST_HANDFUL)
        # Only the largest handful may draw on the discard.
        held = [card for card in view.legal if card in view.hand]
        pools = zip(sizes, (held, held, view.legal), strict=True)
        shown = {action: in_order(pool[:n]) for (action, n), pool in pools if n <= len(pool)}
        return {_DECLINE: None, **shown}
    if view.asked == "discard":
        orders = enumerate(_discard_orders(view), _FIRST_DISCARD)
        return {action: in_order(make_discard(view, order)) for action, order in orders}
    return {_ACTIONS[name]: name for name in view.legal}


def _discard_orders(view: View) -> Iterator[list[str]]:
    """The dearest cards, the cheapest, the short suits, and each suit before the short ones."""
    lengths = Counter(card[0] for card in view.hand)

    def shortness(card: str) -> tuple[bool, int, str, int]:
        suit = card[0]
        height = RANK[card] if suit == TRUMPS else -RANK[card]
        return f"{suit}{KING}" in view.hand, lengths[suit], suit, height

    yield sorted(view.legal, key=lambda card: -HALF_POINTS[card])
    yield sorted(view.legal, key=lambda card: (HALF_POINTS[card], RANK[card]))
    yield (short := sorted(view.legal, key=shortness))
    for suit in SUITS:
        yield [card for card in short if card[0] == suit] + short


def effect(move: Move) -> object:
    return set(move) if isinstance(move, list | tuple) else move


ENCODING = Encoding(1, features, lambda view: _ACTION_COUNT, moves, effect)
