"""The 52 cards and their names."""

from collections.abc import Iterable

from referee.narration import mark_cards

DIAMONDS, HEARTS, CLUBS, SPADES = range(4)
ACE, JACK, QUEEN, KING = 1, 11, 12, 13
DECK = range(52)
FACE_NAMES = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUIT_SIGNS = "♦♥♣♠"


def face(card: int) -> int:
    """From 1, the ace, to 13, the king.

    >>> face(34)
    9
    """
    return card % 13 + 1


def suit(card: int) -> int:
    """From 0 to 3: diamonds, hearts, clubs, spades.

    >>> suit(34) == CLUBS
    True
    """
    return card // 13


def card(face: int, suit: int) -> int:
    """
    >>> card(9, CLUBS)
    34
    """
    if not (ACE <= face <= KING and DIAMONDS <= suit <= SPADES):
        raise ValueError(f"no card has face {face} and suit {suit}: faces are 1-13, suits 0-3")
    return 13 * suit + face - 1


def card_name(card: int) -> str:
    """
    >>> card_name(34)
    '9♣'
    """
    if card not in DECK:
        raise ValueError(f"{card!r} is not a card: cards are 0-51")
    return FACE_NAMES[face(card) - 1] + SUIT_SIGNS[suit(card)]


def names(cards: Iterable[int]) -> str:
    return mark_cards(cards, card_name)
