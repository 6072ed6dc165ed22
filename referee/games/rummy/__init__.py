"""Seven-card rummy. A card is `13 * suit + face - 1`, a number from 0 to 51."""

from referee.games.rummy._cards import (
    ACE,
    CLUBS,
    DIAMONDS,
    HEARTS,
    JACK,
    KING,
    QUEEN,
    SPADES,
    card,
    card_name,
    face,
    suit,
)
from referee.games.rummy._melds import MELDS, is_winning
from referee.games.rummy._view import Turn, View

__all__ = [
    "ACE",
    "CLUBS",
    "DIAMONDS",
    "HEARTS",
    "JACK",
    "KING",
    "MELDS",
    "QUEEN",
    "SPADES",
    "Turn",
    "View",
    "card",
    "card_name",
    "face",
    "is_winning",
    "suit",
]
