"""Keeps the cards nearest to a pair of melds. Sees only its own hand, and remembers nothing."""

from referee.games.rummy._distance import WINS_WITH, distance, wins_within


def phase0(you: int, round: int, hand: list[int], exposed: int) -> int:
    # Each card taken brings the win a step nearer, so taking and returning cannot go in circles.
    within = wins_within(hand)
    return 0 if within[distance(within)] & WINS_WITH[exposed] else 1


def phase1(you: int, round: int, hand: list[int]) -> int:
    """The card in fewest of the nearest winning hands, and then in fewest of the next nearest."""
    within = wins_within(hand)
    lacking = distance(within)
    uses = [(within[lacking] & WINS_WITH[card]).bit_count() for card in hand]
    fewest = min(uses)
    spare = [card for card, used in zip(hand, uses, strict=True) if used == fewest]
    return min(spare, key=lambda card: (within[lacking + 1] & WINS_WITH[card]).bit_count())
