"""The search starter with one idea added, for dice rummy: `shortlist` drops hopeless moves.

A big hand has dozens of melds. With time for only a few worlds, one of them looks best by luck.
"""

import random
from typing import Any

from referee import time_left
from referee.games.dice import View, best_melds
from referee.search import sample

SHARE_OF_TIME = 0.04


def shortlist(view: View) -> list[Any]:
    """Keeps the melds whole, and in the hand until they empty it or the deck is out."""
    melds = best_melds(view.hand)
    loose = sorted(set(view.hand).difference(*melds))
    if view.asked == "discard":
        return loose or list(view.hand)
    return melds[:1] if melds and not (loose and view.deck_size) else [None]


def act(view: View) -> Any:
    moves = shortlist(view)[:12]
    if len(moves) == 1:
        return moves[0]
    rng = random.Random(random.getrandbits(64))
    stop_at = time_left() * (1 - SHARE_OF_TIME)
    totals = [0] * len(moves)
    while stop_at > 0.5 and time_left() > stop_at:
        world = sample(view, rng)
        for number, move in enumerate(moves):
            trial = world.copy()
            trial.apply(move)
            totals[number] += trial.play_out(rng)[view.you]
    return moves[totals.index(max(totals))]
