"""Fits the estimates that tarot's `house:master` starts from, and rewrites the end of its file.

python -m bench.fit_tarot_master [--deals 1500] [--rounds 2] [--seed fit]

Every seat plays by the estimates so far. At each choice, every card is played out in the true deal,
and the weights are a ridge regression on how much better than the others each card did.
"""

import argparse
import textwrap
from collections import defaultdict
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from referee.games import get_game
from referee.games.tarot._house import master

Weights = dict[str, dict[str, float]]
Choice = tuple[list[dict[str, float]], list[float]]
_RIDGE = 20
_START = "WEIGHTS: dict[str, dict[str, float]] = "


def contract(seed: str, rng: Random) -> Any:
    """A deal at four seats, or now and then five, with its strongest hand as the taker."""
    players = rng.choice([4, 4, 4, 5])
    state = get_game("tarot").start(seed, players, {})
    taker = max(range(players), key=lambda seat: master.point_count(state.view(seat).hand))
    while state.asked == "bid":
        state.apply("garde" if state.seat == taker else "pass")
    while state.asked in ("call", "discard"):
        moves = state.legal()
        moves = rng.sample(moves, min(len(moves), 4))
        state.apply(max(moves, key=lambda move: master.result(state, taker, move, rng)))
    return state


def collect(state: Any, weights: Weights, choices: dict[str, list[Choice]], rng: Random) -> None:
    while state.asked:
        moves = state.legal()
        if state.asked != "play" or len(moves) == 1:
            state.apply(moves[0])
            continue
        position = master.Position(state.view(state.seat))
        cards = position.distinct_cards()
        features = list(map(position.features, cards))
        results = [master.result(state, state.seat, card, rng) for card in cards if cards[1:]]
        if results:
            choices[position.situation].append((features, results))
        known = weights.get(position.situation, {})
        merits = [sum(known.get(name, 0) * x for name, x in each.items()) for each in features]
        merits = merits if weights or not results else results
        state.apply(cards[max(range(len(cards)), key=lambda n: merits[n] + rng.gauss(0, 0.2))])


def fit(choices: list[Choice]) -> dict[str, float]:
    names = sorted({name for features, _ in choices for each in features for name in each})
    rows = []
    for features, results in choices:
        table = np.array([[each.get(name, 0) for name in names] for each in features], float)
        table = np.column_stack([table, results])
        rows.append(table - table.mean(axis=0))
    x, y = np.hsplit(np.vstack(rows), [-1])
    weights = np.linalg.solve(x.T @ x + _RIDGE * np.eye(len(names)), x.T @ y).ravel().round(2)
    return {name: float(w) for name, w in zip(names, weights, strict=True) if abs(w) > 0.02}


def source(weights: Weights) -> str:
    lines = [_START + "{"]
    for situation, each in sorted(weights.items()):
        text = " ".join(f'"{name}":\0{weight},' for name, weight in each.items())
        wrapped = textwrap.fill(text, 100, initial_indent=" " * 8, subsequent_indent=" " * 8)
        lines += [f'    "{situation}": {{', wrapped.replace("\0", " "), "    },"]
    return "\n".join([*lines, "}  # fmt: skip", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=1500, help="in each round")
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--seed", default="fit")
    given = parser.parse_args()
    rng, weights, choices = Random(given.seed), Weights(), defaultdict[str, list[Choice]](list)
    for round in range(given.rounds):
        for deal in range(given.deals // (1 if round else 5)):
            collect(contract(f"{given.seed} {round} {deal}", rng), weights, choices, rng)
        weights = {situation: fit(each) for situation, each in choices.items()}
    path = Path(master.__file__)
    path.write_text(path.read_text().partition(_START)[0] + source(weights))


if __name__ == "__main__":
    main()
