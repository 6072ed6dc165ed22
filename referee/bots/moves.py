"""Turns what a callback returned into plain data, or says why it is none."""

import math
from typing import Any

from referee.game import Move

MAX_ITEMS = 2000
MAX_DEPTH = 6
MAX_TEXT = 200
_LARGEST = 2**53


class NotAMoveError(Exception):
    pass


def plain_move(value: object) -> Move:
    """Tuples, enums and NumPy's arrays and numbers become lists, numbers and strings.

    >>> plain_move((1, ("R5", None)))
    [1, ['R5', None]]
    """
    room = MAX_ITEMS

    def convert(item: Any, depth: int) -> Move:
        nonlocal room
        if item is None or item is True or item is False:
            return item
        if isinstance(item, str):
            if len(item) > MAX_TEXT:
                raise NotAMoveError(f"a string in a move has at most {MAX_TEXT} characters")
            return str.__str__(item)
        if isinstance(item, int):
            if abs(item) > _LARGEST:
                raise NotAMoveError("the number is too large to be part of a move")
            return int(item)
        if isinstance(item, float):
            if not math.isfinite(item):
                raise NotAMoveError("a number in a move must be finite")
            return float(item)
        if depth >= MAX_DEPTH:
            raise NotAMoveError(f"a move's lists are nested at most {MAX_DEPTH} deep")
        if isinstance(item, list | tuple):
            room -= len(item)
            if room < 0:
                raise NotAMoveError(f"a move holds at most {MAX_ITEMS:,} items")
            return [convert(part, depth + 1) for part in item]
        if type(item).__module__ == "numpy" and hasattr(item, "tolist"):
            if item.size > MAX_ITEMS:
                raise NotAMoveError(f"a move holds at most {MAX_ITEMS:,} items")
            return convert(item.tolist(), depth + 1)
        raise NotAMoveError(
            f"a move is made of numbers, strings, lists and None, not a {type(item).__name__}"
        )

    return convert(value, 0)
