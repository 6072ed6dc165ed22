"""The moves that search chooses from, and those that a play-out makes."""

from collections.abc import Iterator, Sequence

from referee.game import Move
from referee.games.dice._melds import find_melds
from referee.games.dice._solver import best_melds
from referee.games.dice._view import View


def legal_moves(view: View) -> list[Move]:
    return moves_for(view.asked, view.hand)


def moves_for(asked: str | None, hand: Sequence[int]) -> list[Move]:
    if asked == "meld":
        return [None, *find_melds(hand)]
    return list(hand)


def _loose_cards(hand: Sequence[int]) -> Iterator[int]:
    """The cards that are in no meld."""
    held, ranks = set(hand), [card % 100 for card in hand]
    return (
        card
        for card, rank in zip(hand, ranks, strict=True)
        if ranks.count(rank) == 1
        and not (card + 1 in held and (card - 1 in held or card + 2 in held))
        and not (card - 1 in held and card - 2 in held)
    )


def quick_melds(hand: Sequence[int], deck_size: int) -> list[list[int]]:
    """Holds every meld back until they empty the hand, or the deck is out."""
    if deck_size and any(_loose_cards(hand)):
        return []
    melds = best_melds(hand)
    return melds if not deck_size or sum(map(len, melds)) == len(hand) else []


def quick_discard(hand: Sequence[int]) -> int:
    """A loose card, or else one of the rank that the hand has most of."""
    ranks = [card % 100 for card in hand]
    return next(_loose_cards(hand), 0) or hand[ranks.index(max(ranks, key=ranks.count))]
