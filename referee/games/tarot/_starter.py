"""A French Tarot bot. Try it: cardhall play tarot THIS_FILE house:greedy house:greedy house:greedy

A card is a string such as "S14", "T21" or "EX". `view.legal` lists what you may choose from.
`referee.games.tarot.strategy` has a card counter, and functions that describe a move.
"""

from referee import debugmsg
from referee.games.tarot import (
    OUDLERS,
    View,
    half_points,
    is_ally,
    make_discard,
    rank,
    suit,
    winning_card,
)


def bid(view: View) -> str:
    """Return "pass", "prise", "garde", "garde_sans" or "garde_contre"."""
    trumps = sum(suit(card) == "T" for card in view.hand)
    oudlers = sum(card in OUDLERS for card in view.hand)
    debugmsg(5, "%d trumps, %d oudlers", trumps, oudlers)  # shown with --debug 5
    is_strong = trumps + 2 * oudlers > 0.45 * len(view.hand)
    return "prise" if is_strong and "prise" in view.legal else "pass"


def call(view: View) -> str:
    """With five players: return the card whose holder will be your partner."""
    return next(card for card in view.legal if card not in view.hand)


def discard(view: View) -> list[str]:
    """Return as many cards as the dog had. Their points are yours."""
    return make_discard(view, sorted(view.hand, key=half_points, reverse=True))


def play(view: View) -> str:
    """Return one of `view.legal`. Improve on this!"""
    if "EX" in view.legal and len(view.hand) <= 2:
        return "EX"  # It would be lost in the last trick.
    cards = sorted(view.legal, key=lambda card: (half_points(card), rank(card)))
    if len(view.trick) == view.players - 1:
        for card in reversed(cards):
            if our_side_wins(view, card):
                return card
    return cards[0]


def our_side_wins(view: View, card: str) -> bool:
    trick = [*view.trick, card]
    winner = view.leader + trick.index(winning_card(trick) or card)
    return bool(is_ally(view, winner % view.players))
