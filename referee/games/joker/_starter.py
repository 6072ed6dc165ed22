"""A joker rummy bot. Try it: cardhall play joker THIS_FILE house:greedy

A card is a suit letter and 1-13, such as "H12", or the joker "J". Open with one meld worth 30,
then be the first to get rid of every card.
"""

from referee import debugmsg
from referee.games.joker import JOKER, Step, View, after, find_melds, legal_steps, rank, suit


def start(view: View) -> list[str]:
    """Seat 0 only: return two cards to discard. The second goes on top."""
    return worst_first(view.hand)[:2]


def draw(view: View) -> str:
    """Return "pile" to take the top discard, or "stock"."""
    top = view.pile[-1]
    makes_meld = any(top in meld for meld in find_melds([*view.hand, top], view.packs))
    return "pile" if top == JOKER or (makes_meld and len(view.hand) > 2) else "stock"


def turn(view: View) -> tuple[list[Step], str]:
    """Return the steps (melds, additions and swaps) and the discard."""
    steps = []
    while choices := legal_steps(view):
        debugmsg(5, "round %d: %s", view.round, choices[0])  # shown with --debug 5
        steps.append(choices[0])  # The first is seldom the best.
        view = after(view, choices[0])
    return steps, worst_first(view.hand)[0]


def worst_first(hand: tuple[str, ...]) -> list[str]:
    """Cards with few neighbours first. Improve on this: view.pile shows which cards are gone."""

    def neighbours(card: str) -> int:
        return sum(
            rank(other) == rank(card)
            or (suit(other) == suit(card) and abs(rank(other) - rank(card)) == 1)
            for other in hand
        )

    return sorted(hand, key=lambda card: (card == JOKER, neighbours(card)))
