"""The 78 cards: their names, their order and their worth."""

from collections.abc import Iterable

from referee.errors import IllegalMoveError
from referee.narration import mark_card, mark_cards, phrase
from referee.wording import brief

SUITS = ("S", "H", "D", "C")
TRUMPS = "T"
JACK, KNIGHT, QUEEN, KING = 11, 12, 13, 14
PETIT, EXCUSE = "T1", "EX"
OUDLERS = (PETIT, "T21", EXCUSE)
SUIT_NAMES = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs", TRUMPS: "trumps"}

RANK = {
    **{f"{suit}{rank}": rank for suit in SUITS for rank in range(1, KING + 1)},
    **{f"{TRUMPS}{rank}": rank for rank in range(1, 22)},
    EXCUSE: 0,
}
DECK = tuple(RANK)
PLACE = {card: place for place, card in enumerate(DECK)}
HALF_POINTS = {
    **dict.fromkeys(DECK, 1),
    **{f"{suit}{rank}": 2 * (rank - 10) + 1 for suit in SUITS for rank in range(JACK, KING + 1)},
    **dict.fromkeys(OUDLERS, 9),
}


def suit(card: str) -> str:
    """A card's first letter: "T" for a trump, and "E" for the Excuse alone.

    >>> suit("H12"), suit("T21"), suit("EX")
    ('H', 'T', 'E')
    """
    return checked_card(card)[0]


def rank(card: str) -> int:
    """1 to 14 in a suit, 1 to 21 in trumps, and 0 for the Excuse.

    >>> rank("H12"), rank("T21"), rank("EX")
    (12, 21, 0)
    """
    return RANK[checked_card(card)]


def half_points(card: str) -> int:
    """Twice a card's points, so that every sum is a whole number.

    >>> [half_points(card) for card in parse("S10 S11 S12 S13 S14 T20 T21")]
    [1, 3, 5, 7, 9, 1, 9]
    """
    return HALF_POINTS[checked_card(card)]


def parse(text: str) -> list[str]:
    """The cards in a text, in its order. Any case will do, with spaces or commas between.

    >>> parse("S14 t21,EX")
    ['S14', 'T21', 'EX']
    """
    if not isinstance(text, str):
        raise IllegalMoveError(f"parse reads a text such as 'S14 T21 EX', not {brief(text)}")
    return [checked_card(word) for word in text.upper().replace(",", " ").split()]


def checked_card(card: object) -> str:
    if isinstance(card, str) and card in RANK:
        return card
    raise IllegalMoveError(
        f"{brief(card)} is not a card; cards are S, H, D or C with 1 to 14, T1 to T21, and EX"
    )


def checked_cards(cards: object, what: str) -> list[str]:
    """A fresh list of different cards. `what` names it in a refusal."""
    if not isinstance(cards, list | tuple | set | frozenset):
        raise IllegalMoveError(f"{what} is a list of cards, not {brief(cards)}")
    checked: list[str] = []
    for card in map(checked_card, cards):
        if card in checked:
            raise IllegalMoveError(phrase("{} is in {} twice", mark_card(card), what))
        checked.append(card)
    return checked


def in_order(cards: Iterable[str]) -> list[str]:
    return sorted(cards, key=PLACE.__getitem__)


def of_suit(cards: Iterable[str], suit: str) -> list[str]:
    return [card for card in cards if card[0] == suit]


def names(cards: Iterable[str]) -> str:
    return mark_cards(in_order(cards))
