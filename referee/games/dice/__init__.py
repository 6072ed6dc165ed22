"""Solitaire rummy with a die. A card is `100 * suit + rank`, such as 307."""

from referee.games.dice._cards import (
    deal_cards_start,
    deal_new_cards,
    make_deck,
    rank,
    shuffle_deck,
    suit,
)
from referee.games.dice._melds import find_melds, is_discardable_kind, is_discardable_seq, is_valid
from referee.games.dice._solver import best_melds
from referee.games.dice._view import Discard, Meld, Roll, View, cards_in_deck

__all__ = [
    "Discard",
    "Meld",
    "Roll",
    "View",
    "best_melds",
    "cards_in_deck",
    "deal_cards_start",
    "deal_new_cards",
    "find_melds",
    "is_discardable_kind",
    "is_discardable_seq",
    "is_valid",
    "make_deck",
    "rank",
    "shuffle_deck",
    "suit",
]
