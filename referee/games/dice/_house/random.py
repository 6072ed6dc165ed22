"""Makes any legal move."""

import random

from referee.games.dice import View, find_melds


def discard(view: View) -> int:
    return random.choice(view.hand)


def meld(view: View) -> list[int] | None:
    return random.choice([None, *find_melds(view.hand)])
