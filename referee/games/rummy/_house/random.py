"""Makes any legal move."""

import random


def phase0(you: int, round: int, hand: list[int], exposed: int) -> int:
    return random.getrandbits(1)


def phase1(you: int, round: int, hand: list[int]) -> int:
    return random.choice(hand)
