"""Search for bots, on the referee's own rules. docs/guides/search.md is the manual.

>>> from random import Random
>>> from referee.games import get_game
>>> view = get_game("tarot").start("7", 4, {}).view(0)
>>> legal_moves(view)
['pass', 'prise', 'garde', 'garde_sans', 'garde_contre']
>>> world = sample(view, Random(1))
>>> world.view(0) == view, sum(world.play_out(Random(2)))
(True, 0)
"""

from referee.search._ismcts import ismcts
from referee.search._worlds import legal_moves, sample

__all__ = ["ismcts", "legal_moves", "sample"]
