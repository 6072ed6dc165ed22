"""Holds its melds until they empty the hand, and tries each discard on a thousand decks.

The discard is the only real choice, since a meld in the hand takes in new cards of its rank. Early
on the best one is seldom a loose card, whose rank would only come back alone.

Play-outs are too slow to tell the discards apart, so it deals the decks itself, all at once. An
array of "futures" has a bit for each coming round of each deck.
"""

import random
from collections import Counter
from functools import reduce
from itertools import product
from operator import and_, or_
from typing import Any

import numpy as np

from referee.games.dice import View, best_melds, cards_in_deck, rank, suit
from referee.search import legal_moves

DECKS = 1024
MOST_CARDS = 24
LARGEST_DECK = 48
"""With more cards to come, as there are with many ranks, it just thins its commonest rank."""

NO_RUNS: tuple[int, ...] = (0, 0, 0, 0)
RUNS = [runs for runs in product(range(4), repeat=4) if runs.count(0) >= 2]
"""For each suit, the length of the run that has reached a rank, up to 3. Two runs at most."""
SUITS_IN = {runs: tuple(map(bool, runs)) for runs in RUNS}
BEFORE = {
    runs: [
        each for each in product(*([(0, 3), (0,), (1,), (2, 3)][n] for n in runs)) if each in RUNS
    ]
    for runs in RUNS
}
"""What each can follow from the rank before."""

plan: list[list[int]] = []


def newgame(you: int, hand: list[int]) -> None:
    plan.clear()


def act(view: View) -> Any:
    if view.asked == "discard":
        return choose_discard(view) if view.deck_size else view.hand[0]
    if not plan and not (view.deck_size and lone_cards(view.hand)):
        melds = best_melds(view.hand)
        if not view.deck_size or sum(map(len, melds)) == len(view.hand):
            plan.extend(melds)
    return plan.pop() if plan else None


def lone_cards(hand: tuple[int, ...]) -> list[int]:
    """Those with no other of their rank and no neighbour. One saves looking for the best melds."""
    held, ranks = set(hand), Counter(map(rank, hand))
    return [card for card in hand if ranks[rank(card)] == 1 and not held & {card - 1, card + 1}]


def choose_discard(view: View) -> int:
    """The card that most often gets out sooner than the plain choice, which is a loose card."""
    ranks = Counter(map(rank, view.hand))
    if view.deck_size > LARGEST_DECK:
        return max(view.hand, key=lambda card: ranks[rank(card)])
    melded = {card for cards in best_melds(view.hand) for card in cards}
    cards: list[Any] = legal_moves(view)
    cards = sorted(cards, key=lambda card: (card in melded, -ranks[rank(card)]))[:MOST_CARDS]
    saved = rounds_saved(view, cards, DECKS * 13 // max(13, view.ranks))
    loose = max(1, sum(card not in melded for card in cards))
    leads = sum(np.sign(saved - plain).sum(axis=1) for plain in saved[:loose])
    return int(cards[np.argmax(leads)])


def rounds_saved(view: View, discards: list[int], decks: int) -> Any:
    """For each discard and each deck, in how many of the coming rounds the hand is out."""
    held = np.repeat(futures(view, decks)[:, :, None], len(discards), axis=2)
    for number, card in enumerate(discards):
        held[rank(card) - 1, suit(card) - 1, number] = 0
    out_by = np.bitwise_or.accumulate(all_melded(held), axis=1)
    return np.unpackbits(out_by, axis=2, count=decks).sum(axis=1, dtype=np.int16)


def futures(view: View, decks: int) -> Any:
    """By rank and suit, the futures in which the card is held. Rolls of 1 are left out."""
    rng, deck = np.random.default_rng(random.getrandbits(64)), cards_in_deck(view)
    dealt = rng.integers(2, 7, (len(deck) // 3 + 2, decks)).cumsum(axis=0)
    places = rng.permuted(np.tile(np.arange(len(deck)), (decks, 1)), axis=1).T
    held = np.zeros((view.ranks, 4, len(dealt), (decks + 7) // 8), np.uint8)
    for card in view.hand:
        held[rank(card) - 1, suit(card) - 1] = 0xFF
    for card, place in zip(deck, places, strict=True):
        held[rank(card) - 1, suit(card) - 1] = np.packbits(place < dealt, axis=1)
    return held


def all_melded(held: Any) -> Any:
    """The futures in which the whole hand melds. It goes up the ranks, keeping track of runs."""
    reached = {NO_RUNS: ~np.zeros_like(held[0, 0])}
    for cards in held:
        fits = {suits: rank_fits(cards, suits) for suits in set(SUITS_IN.values())}
        reached = {
            runs: reduce(or_, ways) & fits[SUITS_IN[runs]]
            for runs, befores in BEFORE.items()
            if (ways := [reached[before] for before in befores if before in reached])
        }
    return reduce(or_, (reached[runs] for runs in BEFORE[NO_RUNS]))


def rank_fits(cards: Any, in_runs: tuple[bool, ...]) -> Any:
    """Where a rank has the cards that the runs need, and they do not leave just one."""
    some = several = np.zeros_like(cards[0])
    for card in cards[np.logical_not(in_runs)]:
        some, several = some | card, several | some & card
    return reduce(and_, cards[list(in_runs)], several | ~some)
