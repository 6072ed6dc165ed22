"""How much any choice of discards could gain on dice's `house:expert`.

python -m bench.dice_room [--deals 100] [--seed S]

At each discard of the master's games, every card is tried on ten times the master's decks. A card's
gain is the share that it would take from the expert's card, less a half. Discards are the only real
choice, so a game's gains add up to about what its player can win.
"""

import argparse
import math
import random
import statistics
from typing import Any

import numpy as np

from referee.chance import deal_seed
from referee.games import get_game
from referee.games.dice._house import expert, master
from referee.match import new_seed


def gains(seed: str) -> tuple[float, float]:
    """Over one game, those of the master's cards and those of the best ones."""
    game, chosen, best = get_game("dice"), 0.0, 0.0
    state = game.start(seed, 1, game.read_options({}))
    random.seed(seed)
    while state.asked:
        view: Any = state.view(0)
        move = master.act(view)
        if view.asked == "discard" and view.deck_size:
            cards = list(view.hand)
            saved = master.rounds_saved(view, cards, 10 * master.DECKS)
            each = np.sign(saved - saved[cards.index(expert.discard(view))]).mean(axis=1) / 2
            chosen, best = chosen + each[cards.index(move)], best + each.max()
        state.apply(move)
    return chosen, best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=100)
    parser.add_argument("--seed", default=new_seed(), help="fresh deals unless given")
    given = parser.parse_args()
    games = [gains(deal_seed(given.seed, deal)) for deal in range(given.deals)]
    for name, values in zip(("master's", "best"), zip(*games, strict=True), strict=True):
        margin = 1.96 * statistics.stdev(values) / math.sqrt(given.deals)
        print(f"The {name} discards: a share of {0.5 + statistics.mean(values):.2%} ± {margin:.2%}")


if __name__ == "__main__":
    main()
