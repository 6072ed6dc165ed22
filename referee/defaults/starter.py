"""A bot for THIS_GAME. Try it: cardhall play THIS_GAME THIS_FILE house:random

Its `view` holds all that its seat may know:

    asked     the question            legal    the moves to choose from, and `names` their names
    hand      your cards              zones    where all cards lie, with None for a hidden one
    facts     what else you can see   info     anything more that the game tells you
    history   the moves so far        you      your seat, one of `players`
"""

import random
from typing import Any

from referee import debugmsg


def act(view: Any) -> Any:
    """Return one of `view.legal`. Improve on this!"""
    move = random.choice(view.legal)
    debugmsg(5, "asked %s, I choose %s", view.asked, move)  # shown with --debug 5
    return move
