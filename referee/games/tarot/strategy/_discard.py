"""Describes a discard. The view's hand includes the dog."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.games.tarot._cards import JACK, KING, KNIGHT, QUEEN, RANK, SUITS
from referee.games.tarot._view import View
from referee.games.tarot.strategy._common import ByLength, by_length, read_discard


class DiscardSave(NamedTuple):
    queens: int
    knights: int
    jacks: int


class DiscardJunk(NamedTuple):
    lesser: int


def discard_save(view: View, move: Sequence[str]) -> DiscardSave:
    """The discarded court cards that some higher card, neither held nor called, could capture.

    >>> view = View(asked="discard", players=5, called="H14", hand=("S13", "H13", "D11", "D14"))
    >>> discard_save(view, ["S13", "H13", "D11"])
    DiscardSave(queens=1, knights=0, jacks=1)
    """
    cards = read_discard("discard_save", view, move)
    ours = (*view.hand, view.called)
    saved = [
        RANK[card]
        for card in cards
        if card[0] in SUITS
        and RANK[card] >= JACK
        and any(f"{card[0]}{rank}" not in ours for rank in range(RANK[card] + 1, KING + 1))
    ]
    return DiscardSave(saved.count(QUEEN), saved.count(KNIGHT), saved.count(JACK))


def discard_junk(view: View, move: Sequence[str]) -> DiscardJunk:
    """The kept suit cards below the jack that are lower than a discarded card of their suit.

    >>> view = View(asked="discard", players=5, hand=("S2", "S5", "S9", "S10", "H3", "H4", "H8"))
    >>> discard_junk(view, ["S9", "H3", "H4"])
    DiscardJunk(lesser=2)
    """
    cards = read_discard("discard_junk", view, move)
    # The cards come in order, so the highest of each suit is the one that stays here.
    ceiling = {card[0]: min(RANK[card], JACK) for card in cards if card[0] in SUITS}
    kept = [card for card in view.hand if card[0] in ceiling and card not in cards]
    return DiscardJunk(sum(RANK[card] < ceiling[card[0]] for card in kept))


def discard_by_length(view: View, move: Sequence[str]) -> ByLength:
    """The cards discarded from each suit, with the suits ranked by length in hand and dog.

    >>> view = View(asked="discard", players=5, hand=("S2", "S5", "S9", "H3", "H4", "D8"))
    >>> discard_by_length(view, ["H3", "H4", "D8"])
    ByLength(shortest=0, second_shortest=1, second_longest=2, longest=0)
    """
    return by_length(view.hand, read_discard("discard_by_length", view, move))
