"""French Tarot as numbers. docs/guides/learning.md lists them."""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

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

_ACTIONS = {name: action for action, name in enumerate((*DECK, *BIDS))}
_DECLINE, _ANNOUNCE, _FIRST_HANDFUL = range(len(_ACTIONS), len(_ACTIONS) + 3)
_FIRST_DISCARD = _FIRST_HANDFUL + 3
_ACTION_COUNT = _FIRST_DISCARD + 3 + len(SUITS)


class _Past(NamedTuple):
    """What a history tells every seat. It is never changed once made."""

    history: tuple[Any, ...]
    parts: "array[float]"
    """Each seat's part of the features, from seat 0 on."""
    led: str = ""
    points: int = 0
    """The suit and the half points of the trick in progress."""


_last = _Past((), zeros(0))


def features(view: View) -> Sequence[float]:
    you, players, row = view.you, view.players, zeros(_SEATS)
    groups = (_HAND, view.hand), (_TRICK, view.trick), (_DOG, view.dog), (_DISCARD, view.discard)
    for start, cards in groups:
        for card in cards:
            row[start + PLACE[card]] = 1.0
    if view.called:
        row[_CALLED + PLACE[view.called]] = 1.0
    if view.asked:
        row[_ASKED + _QUESTIONS.index(view.asked)] = 1.0
    row[_SLAM], row[_ALONE] = view.slam, view.alone
    parts = _past(view).parts
    row += parts[_PER_SEAT * you :] + parts[: _PER_SEAT * you]
    for role, seat in (_TAKER, view.taker), (_PARTNER, view.partner), (_LEADER, view.leader):
        if seat is not None:
            row[_SEATS + _PER_SEAT * ((seat - you) % players) + role] = 1.0
    return row


def _past(view: View) -> _Past:
    """Goes on from the last view's history where it can, since views mostly come in order."""
    global _last
    past, history, size = _last, view.history, _PER_SEAT * view.players
    if len(past.parts) != size or history[: len(past.history)] != past.history:
        past = _Past((), zeros(size))
    parts, led, points = past.parts[:], past.led, past.points
    for event in history[len(past.history) :]:
        if type(event) is Play:
            part, card = _PER_SEAT * event.seat, event.card
            parts[part + _PLAYED + PLACE[card]] = 1.0
            points += HALF_POINTS[card]
            if card != EXCUSE and card[0] != (led := led or card[0]):
                parts[part + _VOID + _VOIDS[led]] = 1.0
                if card[0] != TRUMPS:
                    parts[part + _VOID + _VOIDS[TRUMPS]] = 1.0
        elif type(event) is Trick:
            parts[_PER_SEAT * event.winner + _POINTS] += points / _ALL_HALF_POINTS
            led, points = "", 0
        elif type(event) is Bid:
            parts[_PER_SEAT * event.seat + _BID + BIDS.index(event.bid)] = 1.0
        elif type(event) is Handful:
            for card in event.cards:
                parts[_PER_SEAT * event.seat + _SHOWN + PLACE[card]] = 1.0
    past = _last = _Past(history, parts, led, points)
    return past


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
