"""The cards, what a laid joker stands for, and what each is worth."""

from collections.abc import Iterable

from referee.errors import IllegalMoveError
from referee.narration import mark_card, mark_cards, phrase
from referee.wording import brief

SUITS = "SHDC"
RANKS = range(1, 14)
JOKER = "J"
JOKER_IN_HAND = 25
STANDS_FOR = "J="
ANY_SUIT = ""

BY_SUIT = {suit: {rank: f"{suit}{rank}" for rank in RANKS} for suit in SUITS}
NATURALS = tuple(card for cards in BY_SUIT.values() for card in cards.values())
JOKERS_A_PACK = 2
PACK = (*NATURALS, *[JOKER] * JOKERS_A_PACK)

FACES = {
    f"{prefix}{suit}{rank}": (suit, rank)
    for prefix, suits in (("", [*SUITS]), (STANDS_FOR, [*SUITS, ANY_SUIT]))
    for suit in suits
    for rank in RANKS
}
"""The suit and rank of each natural card and each laid joker."""

VALUES = {JOKER: JOKER_IN_HAND} | {card: min(rank, 10) for card, (_, rank) in FACES.items()}


def deck(packs: int, jokers: int) -> tuple[str, ...]:
    return (*NATURALS, *[JOKER] * jokers) * packs


def _face(card: str) -> tuple[str, int]:
    return (ANY_SUIT, 0) if checked_card(card) == JOKER else FACES[card]


def rank(card: str) -> int:
    """From 1, the ace, to 13, the king; 0 for a joker that stands for nothing yet.

    >>> rank("H12"), rank("J=H7"), rank("J=7"), rank("J")
    (12, 7, 7, 0)
    """
    return _face(card)[1]


def suit(card: str) -> str:
    """One of S, H, D and C; empty for a joker in a hand or in a set.

    >>> suit("H12"), suit("J=H7"), suit("J=7"), suit("J")
    ('H', 'H', '', '')
    """
    return _face(card)[0]


def value(card: str) -> int:
    """
    >>> value("S1"), value("H12"), value("J=H7"), value("J")
    (1, 10, 7, 25)
    """
    return VALUES[checked_card(card)]


def hand_value(cards: Iterable[str]) -> int:
    """What a hand costs its holder, or what a meld is worth.

    >>> hand_value(["S1", "H12", "J"]), hand_value(["H9", "J=H10", "H11"])
    (36, 29)
    """
    return sum(map(value, cards))


def checked_card(card: object) -> str:
    """`card`, if it is a card or a laid joker."""
    if isinstance(card, str) and card in VALUES:
        return card
    raise IllegalMoveError(
        f"{brief(card)} is not a card; write S, H, D or C and 1-13, or J for a joker, "
        "which in a meld is written like J=H7 (run) or J=7 (set)"
    )


def is_joker(card: str) -> bool:
    return card[0] == JOKER


def as_held(card: str) -> str:
    """The card as it is in a hand, where a joker stands for nothing."""
    return JOKER if is_joker(card) else card


def without(hand: Iterable[str], cards: Iterable[str]) -> tuple[str, ...]:
    """The hand once `cards`, which may be laid jokers, have left it."""
    held = tuple(hand)
    left = list(held)
    for card in map(as_held, cards):
        if card not in left:
            problem = "is not in the hand" + (" that many times" if card in held else "")
            raise IllegalMoveError(
                phrase("{} {}: {}", mark_card(card), problem, names(by_suit(held)))
            )
        left.remove(card)
    return tuple(left)


def by_suit(cards: Iterable[str]) -> list[str]:
    return sorted(cards, key=lambda card: ((SUITS + JOKER).index(card[0]), rank(card)))


def names(cards: Iterable[str]) -> str:
    return mark_cards(cards)
