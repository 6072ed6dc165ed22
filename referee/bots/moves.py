"""Turns what a callback returned into plain data, or says why it cannot be a move."""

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
    if value is None or (type(value) is str and len(value) < 10 and value.isprintable()):
        return value
    return _convert(value, 0, [MAX_ITEMS])


def _convert(item: Any, depth: int, room: list[int]) -> Move:
    if item is None or item is True or item is False:
        return item
    if isinstance(item, str):
        if len(item) > MAX_TEXT or not item.isprintable():
            raise NotAMoveError(f"a string in a move has at most {MAX_TEXT} printable characters")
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
    if isinstance(item, (list, tuple)):
        room[0] -= len(item)
        if room[0] < 0:
            raise NotAMoveError(f"a move holds at most {MAX_ITEMS:,} items")
        # Most items are cards, which are not worth a call.
        return [
            part
            if (type(part) is int and 0 <= part < 1000)
            or (type(part) is str and len(part) < 10 and part.isprintable())
            else _convert(part, depth + 1, room)
            for part in item
        ]
    if any(kind.__module__ == "numpy" for kind in type(item).__mro__) and hasattr(item, "tolist"):
        if item.size > MAX_ITEMS:
            raise NotAMoveError(f"a move holds at most {MAX_ITEMS:,} items")
        return _convert(item.tolist(), depth + 1, room)
    raise NotAMoveError(
        f"a move is made of numbers, strings, lists and None, not a {type(item).__name__}"
    )
