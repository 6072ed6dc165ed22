"""A rummy bot that values a hand by its pairs of cards. Two terms are new, and still at 0."""

from itertools import combinations

from referee import param
from referee.games.rummy import MELDS, face, is_winning, suit

SAME_FACE = param("same_face", 1.0)
ONE_GAP = param("one_gap", 0.0)
MELD = param("meld", 0.0)
"""What two cards of a face, two with a gap, and a whole meld are worth. Neighbours count 1."""
MARGIN = param("margin", 0.5)
"""How much the exposed card must add to the hand, to be worth more than a draw."""

MELDS_WITH = [[set(meld) for meld in MELDS if card in meld] for card in range(52)]
PAIR = [[0.0] * 52 for _ in range(52)]
for low, high in combinations(range(52), 2):
    gap = high - low if suit(low) == suit(high) else 0
    worth = SAME_FACE if face(low) == face(high) else {1: 1.0, 2: ONE_GAP}.get(gap, 0.0)
    PAIR[low][high] = PAIR[high][low] = worth


def value(card: int, hand: set[int]) -> float:
    melds = sum(meld <= hand for meld in MELDS_WITH[card])
    return sum(PAIR[card][other] for other in hand) + MELD * melds


def phase0(you: int, round: int, hand: list[int], exposed: int) -> int:
    cards = {*hand, exposed}
    if any(is_winning(cards - {card}) for card in hand):
        return 0
    return 0 if value(exposed, cards) - min(value(card, cards) for card in hand) > MARGIN else 1


def phase1(you: int, round: int, hand: list[int]) -> int:
    cards = set(hand)
    return min(hand, key=lambda card: (not is_winning(cards - {card}), value(card, cards)))
