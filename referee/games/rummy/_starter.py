"""A seven-card rummy bot. Try it: cardhall play rummy THIS_FILE house:greedy

A card is a number from 0 to 51. To win, hold one meld of three and one of four.
"""

from referee import debugmsg
from referee.games.rummy import MELDS, card_name, is_winning

MELDS_WITH = [[set(meld) for meld in MELDS if card in meld] for card in range(52)]


def phase0(you: int, round: int, hand: list[int], exposed: int) -> int:
    """Return 0 to take the exposed card, or 1 to draw from the stock."""
    cards = [*hand, exposed]
    spare = least_useful(cards)
    completes_meld = any(meld <= set(cards) - {spare} for meld in MELDS_WITH[exposed])
    return 0 if completes_meld else 1


def phase1(you: int, round: int, hand: list[int]) -> int:
    """Return the card to give back. `hand` has eight cards, the new one last."""
    card = least_useful(hand)
    debugmsg(5, "round %d: returning %s", round, card_name(card))  # shown with --debug 5
    return card


def least_useful(cards: list[int]) -> int:
    for card in cards:
        if is_winning(other for other in cards if other != card):
            return card
    return min(cards, key=lambda card: usefulness(card, set(cards)))


def usefulness(card: int, held: set[int]) -> int:
    """The most cards that the hand has of any meld with this card. Improve on this!"""
    return max(len(meld & held) for meld in MELDS_WITH[card])
