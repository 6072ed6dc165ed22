"""Holds its melds back until they empty the hand, since a meld in hand takes in new cards.

A pair that is laid down leaves the other two cards of its rank with no partner; a pair that is
held becomes three or four of a kind. That outweighs even getting down to one card, with its chance
of going out on a roll of 1.
"""

from referee.games.dice import View, best_melds, cards_in_deck, rank
from referee.games.dice._solver import Solver

plan: list[list[int]] = []


def left_by(melds: list[list[int]], hand: tuple[int, ...]) -> list[int]:
    melded = {card for cards in melds for card in cards}
    return [card for card in hand if card not in melded]


def discard(view: View) -> int:
    """The unmelded card that fewest cards of the deck would meld with."""
    if not view.deck_size:
        return view.hand[0]
    melds, deck, held = best_melds(view.hand), set(cards_in_deck(view)), set(view.hand)

    def prospects(card: int) -> int:
        partners = {rank(card) + 100 * suit for suit in range(1, 5)}
        for low in range(card - 2, card + 1):
            if len(missing := {low, low + 1, low + 2} - held) == 1:
                partners |= missing
        return len(partners & deck)

    # With every card melded, the largest meld can best spare one from its end.
    return min(left_by(melds, view.hand) or max(melds, key=len)[-1:], key=prospects)


def meld(view: View) -> list[int] | None:
    if not plan:
        plan.extend(melds_to_lay(view))
    return plan.pop() if plan else None


def melds_to_lay(view: View) -> list[list[int]]:
    solver = Solver(view.hand)
    if not view.deck_size:
        return solver.melds()  # No later round allows a meld.
    if solver.stranded:
        return []
    melds = solver.melds()
    return [] if left_by(melds, view.hand) else melds
