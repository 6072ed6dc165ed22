"""French Tarot. A card is a string: "S1" to "S14" and so for H, D and C, "T1" to "T21", "EX"."""

from referee.games.tarot._cards import DECK, OUDLERS, SUITS, half_points, parse, rank, suit
from referee.games.tarot._declarations import BIDS, largest_handful, make_discard
from referee.games.tarot._recorded import score_deal
from referee.games.tarot._tricks import legal_cards, winning_card
from referee.games.tarot._view import (
    Bid,
    Call,
    Discard,
    Dog,
    Event,
    Handful,
    Play,
    Score,
    Slam,
    Trick,
    View,
    is_ally,
)

__all__ = [
    "BIDS",
    "DECK",
    "OUDLERS",
    "SUITS",
    "Bid",
    "Call",
    "Discard",
    "Dog",
    "Event",
    "Handful",
    "Play",
    "Score",
    "Slam",
    "Trick",
    "View",
    "half_points",
    "is_ally",
    "largest_handful",
    "legal_cards",
    "make_discard",
    "parse",
    "rank",
    "score_deal",
    "suit",
    "winning_card",
]
