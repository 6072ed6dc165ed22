"""Views as arrays and moves as numbers, for trained bots: see docs/guides/learning.md.

>>> from referee.games import get_game
>>> view = get_game("tarot").start("7", 4, {}).view(0)
>>> encode(view).dtype, action_mask(view).nonzero()[0].tolist()
(dtype('float32'), [78, 79, 80, 81, 82])
>>> to_move(view, 80), to_action(view, "garde")
('garde', 80)
"""

from collections.abc import Iterable, Mapping
from operator import index
from typing import SupportsIndex

import numpy as np
from numpy.typing import NDArray

from referee.encoding import Encoding, encoding_of
from referee.errors import IllegalMoveError
from referee.game import Move, View, game_of
from referee.wording import brief

__all__ = ["action_mask", "encode", "encoding_version", "to_action", "to_move"]


def encode(view: View) -> NDArray[np.float32]:
    """The view as one row of numbers from 0 to 1."""
    return np.asarray(_encoding(view).features(view), np.float32)


def action_mask(view: View) -> NDArray[np.int8]:
    """1 for each legal action and 0 for the others. All 0 when it is not your turn."""
    encoding = _encoding(view)
    return mask_of(encoding.moves(view), encoding.action_count(view))


def to_move(view: View, action: SupportsIndex) -> Move:
    """The move to return for a legal action."""
    return move_among(_encoding(view).moves(view), action)


def to_action(view: View, move: Move) -> int | None:
    """The lowest action that makes this move, or None if the actions leave it out."""
    encoding = _encoding(view)
    return action_among(encoding, encoding.moves(view), move)


def encoding_version(view: View) -> int:
    return _encoding(view).version


def _encoding(view: View) -> Encoding:
    return encoding_of(game_of(view))


def mask_of(actions: Iterable[int], size: int) -> NDArray[np.int8]:
    mask = bytearray(size)
    for action in actions:
        mask[action] = 1
    return np.frombuffer(mask, np.int8)


def move_among(moves: Mapping[int, Move], action: SupportsIndex) -> Move:
    try:
        return moves[index(action)]
    except TypeError:
        raise IllegalMoveError(f"an action is one whole number, not {brief(action)}") from None
    except KeyError:
        legal = f"the mask allows {sorted(moves)}" if moves else "it is not this seat's turn"
        raise IllegalMoveError(f"action {brief(index(action))} is not legal: {legal}") from None


def action_among(encoding: Encoding, moves: Mapping[int, Move], move: Move) -> int | None:
    effect = encoding.effect(move)
    return min((a for a, each in moves.items() if encoding.effect(each) == effect), default=None)
