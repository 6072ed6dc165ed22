"""Sheds its worst cards, and otherwise stays under the best card in the trick."""

from referee.games.hearts import View, points, rank


def act(view: View) -> str:
    trick, legal = view.zones["trick"], view.legal
    if view.asked == "pass" or (trick and legal[0][0] != trick[0][0]):
        return max(legal, key=lambda card: rank(card) + points(card))
    best = max((rank(card) for card in trick if card[0] == trick[0][0]), default=0)
    under = [card for card in legal if rank(card) < best]
    return max(under, key=rank) if under else min(legal, key=lambda c: rank(c) + points(c))
