"""A dice rummy bot. Try it: cardhall play dice THIS_FILE house:greedy

A card is 100 * suit + rank. Empty the hand in as few rounds as you can.
"""

from referee import debugmsg
from referee.games.dice import View, find_melds


def discard(view: View) -> int:
    """After a roll of 1, return any card of the hand. Which is hardest to meld?"""
    return view.hand[0]


def meld(view: View) -> list[int] | None:
    """After a roll of 2 to 6, return a meld to lay down, or None to end the round.

    The first meld found is seldom the best. Is it always wise to lay one at all?
    """
    melds = find_melds(view.hand)
    debugmsg(5, "round %d: %d melds to choose from", view.round, len(melds))  # see --debug 5
    return melds[0] if melds else None
