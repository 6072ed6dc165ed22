"""Holds its melds until they empty the hand, and picks each discard by playing sampled decks out.

The discard is the only real choice, since a meld in the hand takes in new cards of its rank.
"""

import random
from collections import Counter
from typing import Any

from referee.games.dice import View, best_melds, cards_in_deck, rank
from referee.search import sample

WORLDS = 90
"""For a deck of 13 ranks. A game's cost for each world grows with the cube of the ranks."""
MOST_LOOSE = 3
HEAD_START = 3
"""The worlds by which another card must beat the likeliest, since a small lead may be luck."""

plan: list[list[int]] = []


def newgame(you: int, hand: list[int]) -> None:
    plan.clear()


def act(view: View) -> Any:
    if view.asked == "discard":
        return choose_discard(view) if view.deck_size else view.hand[0]
    if not plan and not (view.deck_size and has_lone_card(view.hand)):
        melds = best_melds(view.hand)
        if not view.deck_size or sum(map(len, melds)) == len(view.hand):
            plan.extend(melds)
    return plan.pop() if plan else None


def has_lone_card(hand: tuple[int, ...]) -> bool:
    """One with no other of its rank and no neighbour. It saves looking for the best melds."""
    held, ranks = set(hand), Counter(map(rank, hand))
    return any(ranks[rank(card)] == 1 and not held & {card - 1, card + 1} for card in hand)


def choose_discard(view: View) -> int:
    """Each card meets the likeliest on the same decks, and drops out if it falls behind."""
    (likeliest, *others), rng = shortlist(view), random.Random(random.getrandbits(64))
    leads = dict.fromkeys(others, 0)
    for _ in range(WORLDS * 13**3 // max(13, view.ranks) ** 3):
        if not leads:
            break
        world = sample(view, rng)
        to_beat = payoff(world, likeliest, rng)
        for card in leads:
            result = payoff(world, card, rng)
            leads[card] += (result > to_beat) - (result < to_beat)
        leads = {card: lead for card, lead in leads.items() if lead > -HEAD_START - 1}
    leads[likeliest] = HEAD_START
    return max(leads, key=leads.__getitem__)


def payoff(world: Any, card: int, rng: random.Random) -> int:
    trial = world.copy()
    trial.apply(card)
    return int(trial.play_out(rng)[0])


def shortlist(view: View) -> list[int]:
    """The loose cards that fewest cards to come would meld, and a card of the commonest rank."""
    held, deck, ranks = set(view.hand), set(cards_in_deck(view)), Counter(map(rank, view.hand))
    melded = {card for cards in best_melds(view.hand) for card in cards}

    def outs(card: int) -> int:
        gaps = [{low, low + 1, low + 2} - held for low in range(card - 2, card + 1)]
        alike = {rank(card) + 100 * suit for suit in range(1, 5)}
        return len(deck & alike.union(*(gap for gap in gaps if len(gap) == 1)))

    def use(card: int) -> tuple[int, int]:
        return -ranks[rank(card)], len(held & {card - 2, card - 1, card + 1, card + 2})

    loose = sorted((card for card in view.hand if card not in melded), key=outs)
    return list(dict.fromkeys([*loose[:MOST_LOOSE], min(view.hand, key=use)]))
