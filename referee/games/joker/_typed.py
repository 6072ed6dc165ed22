"""Cards as people write them."""

from referee.errors import IllegalMoveError
from referee.games.joker._cards import JOKER, RANKS, STANDS_FOR, SUITS
from referee.terminal import words
from referee.wording import brief

_SUIT_LETTERS = str.maketrans("♠♥♦♣", SUITS)
_RANKS = {str(rank): rank for rank in RANKS} | {"A": 1, "T": 10, "J": 11, "Q": 12, "K": 13}


def parse(text: str) -> list[str]:
    """Cards in any case, with spaces or commas, and with the suit first or last.

    >>> parse("H13, 7h qs jd j j=8c j=k")
    ['H13', 'H7', 'S12', 'D11', 'J', 'J=C8', 'J=13']
    """
    return [_card(word) for word in words(text.translate(_SUIT_LETTERS))]


def _card(word: str) -> str:
    if word in (JOKER, "JOKER"):
        return JOKER
    face = word.removeprefix(STANDS_FOR)
    prefix = STANDS_FOR if face != word else ""
    if prefix and face in _RANKS:
        return f"{prefix}{_RANKS[face]}"
    for suit, rank in ((face[:1], face[1:]), (face[-1:], face[:-1])):
        if rank in _RANKS and suit in SUITS:
            return f"{prefix}{suit}{_RANKS[rank]}"
    raise IllegalMoveError(
        f"{brief(word)} is not a card; type a suit and a rank, like h7, 7h or qs, or j for a joker"
    )
