"""Melds whenever it can, and discards the card with the fewest partners in its hand."""

import random
from dataclasses import replace

from referee.games.joker import JOKER, Step, View, after, find_melds, legal_steps
from referee.games.joker._cards import FACES, is_joker, without


def start(view: View) -> list[str]:
    first = loneliest(view.hand)
    return [first, loneliest(without(view.hand, [first]))]


def draw(view: View) -> str:
    top = view.pile[-1]
    if top == JOKER:
        return "pile"
    hand = (*view.hand, top)
    if view.opened[view.you] or legal_steps(replace(view, hand=hand)):
        steps, rest = lay_all(replace(view, hand=hand))
        useful = bool(steps) and rest.count(top) < hand.count(top)
    else:
        useful = len(melded(hand)) > len(melded(view.hand))
    return "pile" if useful else "stock"


def turn(view: View) -> tuple[list[Step], str]:
    steps, rest = lay_all(view)
    return steps, loneliest(rest)


def lay_all(view: View) -> tuple[list[Step], tuple[str, ...]]:
    """The steps, and the cards that they leave."""
    steps = []
    while choices := legal_steps(view):
        steps.append(max(choices, key=appeal))
        view = after(view, steps[-1])
    return steps, view.hand


def appeal(step: Step) -> tuple[bool, int, int]:
    """A swap first, then the most natural cards for the fewest jokers."""
    cards = step[1] if step[0] == "meld" else (step[2],)
    jokers = sum(map(is_joker, cards))
    return step[0] == "swap", len(cards) - jokers, -jokers


def melded(hand: tuple[str, ...]) -> set[str]:
    """The cards that are in a meld with no help from a joker."""
    return {card for meld in find_melds(c for c in hand if c != JOKER) for card in meld}


def loneliest(hand: tuple[str, ...]) -> str:
    faces = {card: FACES[card] for card in hand if card != JOKER}
    safe = melded(hand)

    def worth(card: str) -> tuple[bool, int, float]:
        suit, rank = faces[card]
        partners = sum(r == rank or (s == suit and abs(r - rank) <= 2) for s, r in faces.values())
        return card in safe, partners, random.random()

    return min(faces, key=worth, default=JOKER)
