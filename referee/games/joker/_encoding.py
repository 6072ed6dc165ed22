"""Joker rummy as numbers. docs/guides/learning.md lists them."""

from collections.abc import Sequence
from typing import Any

from referee.encoding import Encoding, zeros
from referee.game import Move
from referee.games._dealing import for_last_view
from referee.games.joker._cards import JOKER, NATURALS, as_held, is_joker, without
from referee.games.joker._melds import extenders
from referee.games.joker._moves import legal_moves
from referee.games.joker._odds import partner_pairs
from referee.games.joker._view import View

_PLACE = {card: place for place, card in enumerate((*NATURALS, JOKER))}
_CARDS = len(_PLACE)
_QUESTIONS = ("start", "draw", "turn")

_HAND, _TOP, _PILE, _TABLE, _FITS, _ASKED = range(0, 6 * _CARDS, _CARDS)
_ROUND, _STOCK_SIZE, _SEATS = range(_ASKED + len(_QUESTIONS), _ASKED + len(_QUESTIONS) + 3)
# Within each seat's part:
_TAKEN, _DISCARDED, _OPENED = range(0, 3 * _CARDS, _CARDS)
_HAND_SIZE, _PER_SEAT = _OPENED + 1, _OPENED + 2

_LAY_NOTHING, _LAY_NATURALS, _LAY_MOST, _DRAW = range(0, 4 * _CARDS, _CARDS)


def features(view: View) -> Sequence[float]:
    seats = len(view.hand_sizes)
    row = zeros(_SEATS + _PER_SEAT * seats)
    parts = [_SEATS + _PER_SEAT * ((seat - view.you) % seats) for seat in range(seats)]
    laid = [as_held(card) for meld in view.table for card in meld]
    for start, cards in (_HAND, view.hand), (_PILE, view.pile), (_TABLE, laid):
        for card in cards:
            row[start + _PLACE[card]] += (
                1 / max(view.jokers, 2) if card == JOKER else 1.0
            ) / view.packs
    if view.pile:
        row[_TOP + _PLACE[view.pile[-1]]] = 1.0
    for meld in view.table:
        for card in extenders(meld, view.packs):
            row[_FITS + _PLACE[as_held(card)]] = 1.0
    if view.asked:
        row[_ASKED + _QUESTIONS.index(view.asked)] = 1.0
    row[_ROUND] = min(view.round / 150, 1.0)
    row[_STOCK_SIZE] = view.stock_size / (54 * view.packs)
    for part, opened, size in zip(parts, view.opened, view.hand_sizes, strict=True):
        row[part + _OPENED], row[part + _HAND_SIZE] = opened, size / 13
    for who, action, moved, _ in view.history:
        if action == "shuffle":
            continue
        for card in moved:
            place = parts[who] + _PLACE[as_held(card)]
            row[place + _TAKEN] = action == "pile"
            if action == "discard":
                row[place + _DISCARDED] = 1.0
    return row


@for_last_view  # A bot asks for the mask and then for the move, and they are slow to find.
def moves(view: View) -> dict[int, Move]:
    if view.asked is None or view.turn != view.you:
        return {}
    if view.asked == "draw":
        return {_DRAW: "stock", _DRAW + 1: "pile"}
    if view.asked == "start":
        return {_PLACE[top]: [_loneliest(without(view.hand, [top])), top] for top in view.hand}
    turns: list[Any] = legal_moves(view)
    ways = [steps for steps, _ in turns]
    natural = [steps for steps in ways if not any(map(is_joker, _laid(steps)))]
    chosen = {
        _LAY_NOTHING: [],
        _LAY_NATURALS: max(natural, key=_progress),
        _LAY_MOST: max(ways, key=_progress),
    }
    return {
        first + _PLACE[turn[1]]: turn
        for first, steps in chosen.items()
        if steps or first == _LAY_NOTHING
        for turn in turns
        if turn[0] == steps
    }


def _loneliest(hand: Sequence[str]) -> str:
    def partners(card: str) -> int:
        return len({other for pair in partner_pairs(card) for other in pair}.intersection(hand))

    return min((card for card in hand if card != JOKER), key=partners)


def _laid(steps: Sequence[Any]) -> list[str]:
    return [card for step in steps for card in (step[1] if step[0] == "meld" else step[2:])]


def _progress(steps: Sequence[Any]) -> tuple[int, int]:
    """How much smaller the hand gets, and then how many jokers it gains by swaps."""
    swaps = sum(step[0] == "swap" for step in steps)
    return len(_laid(steps)) - swaps, swaps


def effect(move: Any) -> object:
    """Turns that lay the same cards and discard the same card are alike."""
    match move:
        case [[*steps], card]:
            return sorted(map(as_held, _laid(steps))), card
        case [first, top]:
            return first, top
    return move


ENCODING = Encoding(1, features, lambda view: _DRAW + 2, moves, effect)
