"""Information-set Monte Carlo tree search, with one tree for all seats.

After Cowling, Powley and Whitehouse, "Information Set Monte Carlo Tree Search" (2012). Each
iteration samples a world, walks down the tree by the moves that are legal in that world, adds one
node, plays the world out, and credits each move on the path with its mover's payoff.
"""

import math
import random
from collections.abc import Iterator
from itertools import count
from random import Random

from referee.bots.context import time_left
from referee.errors import InputError
from referee.game import Move, Policy, State, View
from referee.search._worlds import legal_moves, sample
from referee.wording import brief

DEFAULT_ITERATIONS = 100
EXPLORATION = 0.7
"""The weight of UCB's bonus for a seldom tried move, as a part of the range of payoffs."""


class Node:
    """A move, with what it has earned for the seat that made it."""

    __slots__ = ("available", "children", "seat", "total", "visits")

    def __init__(self, seat: int) -> None:
        self.seat = seat
        self.visits = 0
        self.available = 0
        """How often the move was legal when its parent was visited."""
        self.total = 0.0
        self.children: dict[tuple[int, str], Node] = {}

    def upper_bound(self, spread: float) -> float:
        bonus = math.sqrt(math.log(self.available) / self.visits)
        return self.total / self.visits + EXPLORATION * spread * bonus


def ismcts(
    view: View,
    iterations: int | None = None,
    seconds: float | None = None,
    policy: Policy | None = None,
    rng: Random | None = None,
) -> Move:
    """The best move found within `iterations` or `seconds` of CPU, whichever ends first.

    With neither, it makes 100 iterations. `policy` plays the worlds out. Without `rng`, chance
    comes from the `random` module, which the referee seeds for each game.
    """
    budget = _budget(iterations, seconds)
    moves = legal_moves(view)
    if not moves:
        raise InputError("ismcts needs the view of the seat whose turn it is")
    if len(moves) == 1:
        return moves[0]
    rng = rng or Random(random.getrandbits(64))
    root, lowest, highest = Node(view.you), math.inf, -math.inf
    for _ in budget:
        world = sample(view, rng)
        # Any spread will do until two payoffs differ, so long as it is positive.
        path = _descend(root, moves, world, max(highest - lowest, 0) or 1, rng)
        payoffs = world.play_out(rng, policy)
        for node in path:
            node.visits += 1
            node.total += payoffs[node.seat]
        lowest, highest = min(lowest, payoffs[view.you]), max(highest, payoffs[view.you])

    def merit(move: Move) -> tuple[int, float]:
        node = root.children.get(_key(view.you, move))
        return (node.visits, node.total) if node else (0, 0)

    return max(moves, key=merit)


def _descend(node: Node, moves: list[Move], world: State, spread: float, rng: Random) -> list[Node]:
    """Play the world down the tree, as far as the first move that is new to it."""
    path = []
    while True:
        options = [(node.children.get(_key(world.seat, move)), move) for move in moves]
        tried = [(child, move) for child, move in options if child]
        untried = [move for child, move in options if not child]
        if untried:
            move = rng.choice(untried)
            child = node.children[_key(world.seat, move)] = Node(world.seat)
            child.available = 1
        for each, _ in tried:
            each.available += 1
        if not untried:
            child, move = max(tried, key=lambda option: option[0].upper_bound(spread))
        world.apply(move)
        path.append(child)
        if untried or world.asked is None:
            return path
        node, moves = child, world.legal()


def _key(seat: int, move: Move) -> tuple[int, str]:
    """A move may be a list, which cannot be a key itself."""
    return seat, repr(move)


def _budget(iterations: int | None, seconds: float | None) -> Iterator[int]:
    """One item for each iteration that may be made, and at least one."""
    if iterations is not None and not (hasattr(iterations, "__index__") and iterations > 0):
        raise InputError(f"iterations is a whole number above 0, not {brief(iterations)}")
    if seconds is None:
        return iter(range(iterations or DEFAULT_ITERATIONS))
    if not (isinstance(seconds, int | float) and math.isfinite(seconds)):
        raise InputError(f"seconds is a finite number, not {brief(seconds)}")
    return _until(seconds, count() if iterations is None else iter(range(iterations)))


def _until(seconds: float, steps: Iterator[int]) -> Iterator[int]:
    stop_at = max(time_left() - seconds, 0)
    for step in steps:
        yield step
        if time_left() <= stop_at:
            return
