"""Everything random, drawn from a seed by a one-way hash with a label for each use.

Stored records depend on every function here, so none may ever change its results.
"""

import hashlib
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def derive(seed: str, label: str, size: int = 16) -> int:
    """The first `size` bytes of SHAKE-256 over label, NUL, seed, as a big-endian number."""
    return int.from_bytes(hashlib.shake_256(f"{label}\0{seed}".encode()).digest(size), "big")


def shuffled(items: Iterable[T], seed: str, label: str) -> list[T]:
    """A Fisher–Yates shuffle whose swaps are the mixed-radix digits of one derived number.

    Two bytes an item and sixteen to spare keep any bias below 2**-128.

    >>> shuffled(range(8), "7", "deck")
    [4, 6, 5, 2, 7, 1, 0, 3]
    """
    result = list(items)
    digits = derive(seed, label, 2 * len(result) + 16)
    for last in range(len(result) - 1, 0, -1):
        digits, other = divmod(digits, last + 1)
        result[last], result[other] = result[other], result[last]
    return result


def roll(seed: str, label: str, sides: int = 6) -> int:
    """A die roll from 1 to `sides`. Each roll needs a label of its own."""
    return derive(seed, label) % sides + 1


def deal_seed(match_seed: str, deal: int) -> str:
    """Deal 0 uses the match's own seed, so that any deal can be played as a one-deal match."""
    return match_seed if deal == 0 else f"{derive(match_seed, f'deal {deal}'):032x}"
