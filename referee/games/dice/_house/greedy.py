"""Lays the largest meld that it sees, and discards the card with the least company."""

from referee.games.dice import View, find_melds


def discard(view: View) -> int:
    held = set(view.hand)
    in_melds = {card for cards in find_melds(held) for card in cards}
    return min(
        view.hand,
        key=lambda card: (card in in_melds, len(held & {card - 2, card - 1, card + 1, card + 2})),
    )


def meld(view: View) -> list[int] | None:
    return max(find_melds(view.hand), key=len, default=None)
