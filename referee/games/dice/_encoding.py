"""Dice rummy as numbers. docs/guides/learning.md lists them."""

from collections.abc import Sequence
from math import comb

from referee.encoding import Encoding, zeros
from referee.game import Move
from referee.games.dice._cards import SUITS, rank, suit
from referee.games.dice._melds import find_melds
from referee.games.dice._view import View, cards_in_deck

_SUIT_SETS = [suits for suits in range(16) if suits.bit_count() > 1]
"""The eleven melds of one rank, as masks of their suits."""


def _place(card: int, ranks: int) -> int:
    return (suit(card) - 1) * ranks + rank(card) - 1


def features(view: View) -> Sequence[float]:
    cards = len(SUITS) * view.ranks
    row = zeros(2 * cards + 3)
    for card in view.hand:
        row[_place(card, view.ranks)] = 1.0
    for card in cards_in_deck(view):
        row[cards + _place(card, view.ranks)] = 1.0
    row[-3] = view.asked == "meld"
    row[-2] = len(view.hand) / cards
    row[-1] = view.deck_size / cards
    return row


def _first_run(ranks: int) -> int:
    return len(SUITS) * ranks + 1 + len(_SUIT_SETS) * ranks


def action_count(view: View) -> int:
    return _first_run(view.ranks) + len(SUITS) * comb(view.ranks - 1, 2)


def _meld_action(meld: list[int], ranks: int) -> int:
    low, high = rank(meld[0]), rank(meld[-1])
    if low == high:
        suits = _SUIT_SETS.index(sum(1 << suit(card) - 1 for card in meld))
        return len(SUITS) * ranks + 1 + len(_SUIT_SETS) * (low - 1) + suits
    earlier_suits = (suit(meld[0]) - 1) * comb(ranks - 1, 2)
    return _first_run(ranks) + earlier_suits + comb(high - 2, 2) + low - 1


def moves(view: View) -> dict[int, Move]:
    if view.asked != "meld":
        return {_place(card, view.ranks): card for card in view.hand}
    melds = {_meld_action(meld, view.ranks): meld for meld in find_melds(view.hand)}
    return {len(SUITS) * view.ranks: None, **melds}


def effect(move: Move) -> object:
    return set(move) if isinstance(move, list | tuple) else move


ENCODING = Encoding(1, features, action_count, moves, effect)
