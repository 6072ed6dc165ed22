"""A few games played at random and kept, to find out later whether the rules are still the same.

Unlike a hash of the code, they survive a change of comments, wording or speed.
"""

import hashlib
from collections.abc import Callable
from functools import cache, partial
from itertools import count
from operator import methodcaller
from random import Random
from typing import Any, TypeAlias

from referee.errors import GameError, IllegalMoveError
from referee.game import Game, Move, State

Specimen: TypeAlias = list[dict[str, Any]]
"""JSON data: for each game its seed, seats, moves and a hash of its course."""

_MOVES = 3000
_MOVES_IF_SLOW = 60
"""For a game with too many moves to list. Those are built in, and have golden records too."""


@cache
def take_specimen(game: Game) -> Specimen:
    specimen: Specimen = []
    left = _MOVES if game.lists_every_move else _MOVES_IF_SLOW
    for number in count():
        seed, rng = f"specimen-{number}", Random(number)
        others = game.bot_counts[number // 2 % len(game.bot_counts)]
        seats = game.seats_for(others if number % 2 else game.ladder_bots)
        moves, course = _play(game, seed, seats, methodcaller("quick_move", rng))
        specimen.append({"seed": seed, "seats": seats, "moves": moves, "course": course})
        if (left := left - max(len(moves), 10)) <= 0:
            break
    return specimen


def seed_that_differs(game: Game, specimen: Specimen) -> str | None:
    """The seed of the first of those games that these rules play otherwise."""
    for kept in specimen:
        try:
            replayed = _play(
                game, kept["seed"], kept["seats"], partial(_recorded, kept["moves"][::-1])
            )
        except (IllegalMoveError, IndexError, GameError):
            replayed = None
        if replayed != (kept["moves"], kept["course"]):
            return str(kept["seed"])
    return None


def _recorded(last_first: list[Move], state: State) -> Move:
    return last_first.pop()


def _play(
    game: Game, seed: str, seats: int, choose: Callable[[State], Move]
) -> tuple[list[Move], str]:
    state, moves = game.start(seed, seats, game.read_options({})), list[Move]()
    course = hashlib.sha256()
    while state.asked is not None:
        legal = sorted(map(ascii, state.legal())) if game.lists_every_move else []
        course.update(ascii([state.seat, legal]).encode())
        moves.append(state.apply(choose(state)))
    course.update(ascii(state.payoffs()).encode())
    return moves, course.hexdigest()[:16]
