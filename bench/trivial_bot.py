"""A rummy bot that does no thinking, so that all the time measured is the arena's."""


def phase0(you: int, round: int, hand: list[int], exposed: int) -> int:
    return 1


def phase1(you: int, round: int, hand: list[int]) -> int:
    return hand[0]
