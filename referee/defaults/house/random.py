"""Makes any legal move."""

import random

from referee.game import Move, View
from referee.search import legal_moves


def act(view: View) -> Move:
    return random.choice(legal_moves(view))
