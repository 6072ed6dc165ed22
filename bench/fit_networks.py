"""Fits the network of a `house:master` to its own games, and rewrites the weights in its file.

python -m bench.fit_networks GAME [--rounds 11] [--games 700] [--seed fit] [--keep FILE]

Two masters play, with a little noise on their judgement. After each round, the networks are fitted
to the λ-returns (Sutton, 1988) of the latest games. A second network sees the other seat's hand. It
is not shipped: it only explains luck that would otherwise drown the differences between moves.

A master that reads the other hand by a network, as rummy's does, has it fitted to the true hands.
"""

import argparse
import pickle
import re
import textwrap
import time
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from referee.games import get_game

_LAMBDA = 0.6
_HIDDEN = 32
_BATCH = 256
_KEPT_ROUNDS = 8
_LONGEST = 40
"""Rounds. A game that lasts longer is cut short, as a draw."""


class Recipe(NamedTuple):
    payoff: float
    """A usual one, which the networks count as 1."""
    noise: float
    first_guess: dict[str, float]
    """The weights of the features for the first round."""


RECIPES = {
    "joker": Recipe(
        40,
        0.02,
        {"loose": -0.6, "melds": 0.15, "hopeful": 0.05, "partners": 0.08, "points": -0.05}
        | {"jokers": 0.35, "opening_outs": 0.2, "opening_pairs": 0.08, "opened": 1, "fits": 0.05}
        | {"feeds": -0.03, "ways_out": 0.1, "drawing": 0.08},
    ),
    "rummy": Recipe(
        1,
        0.008,
        {"one": 0.9, "two": 0.42, "more": -0.35, "root_outs": 0.06, "log_ways": 0.08}
        | {"longer_ways": 0.04, "feeds_win": -0.1, "feeds": -0.04, "drawing": 0.04},
    ),
}


class Played(NamedTuple):
    """The positions that moves led to, in order, each as its mover described it."""

    own: Any
    other: Any
    """The other seat's last position."""
    signs: Any
    """1 for seat 0, and -1 for seat 1."""
    payoff: float
    """Seat 0's."""


class Network:
    """One layer of rectified units, fitted by Adam (Kingma and Ba, 2015)."""

    def __init__(self, inputs: int, rng: Any, outputs: tuple[int, ...] = ()) -> None:
        shapes = ((inputs, _HIDDEN), (_HIDDEN,), (_HIDDEN, *outputs))
        self.weights = [rng.normal(0, 0.08, shape).astype(np.float32) for shape in shapes]
        self.weights[1] += 0.3
        self._means, self._squares = ([np.zeros_like(w) for w in self.weights] for _ in range(2))

    def __call__(self, rows: Any) -> Any:
        self._rows = rows
        self._hidden = np.maximum(rows @ self.weights[0] + self.weights[1], 0)
        return self._hidden @ self.weights[2]

    def learn(self, errors: Any, rate: float) -> None:
        """From the errors of the last call."""
        back = errors.reshape(len(errors), -1) @ self.weights[2].reshape(_HIDDEN, -1).T
        back *= self._hidden > 0
        slopes = self._rows.T @ back, back.sum(axis=0), self._hidden.T @ errors
        for weights, mean, square, slope in zip(
            self.weights, self._means, self._squares, slopes, strict=True
        ):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            weights -= rate * (mean / (np.sqrt(square) + 1e-6) + 0.03 * weights)

    def in_whole_numbers(self) -> Any:
        first, biases, last = self.weights
        return np.rint(200 * np.vstack([first, biases, last.T]))


class Reading:
    """Fits the network that says what each card is to the other seat."""

    def __init__(self, clues: int, rng: Any) -> None:
        self.network, self._rng = Network(clues, rng, (4,)), rng
        self._clues, self._kinds = list[Any](), list[Any]()

    def note(self, master: Any, state: Any) -> None:
        if state.asked == "phase1" and self._rng.random() < 0.3:
            table = master.Table(state.view(state.seat))
            cards = [*table.view.hand, *np.flatnonzero(table.unseen)]
            if not table.stock:
                self._clues.append(table.clues(table.others[0])[cards].astype(np.float32))
                self._kinds.append(master.needs(state.view(1 - state.seat).hand, True)[cards])

    def fit(self) -> None:
        clues, kinds = np.vstack(self._clues), np.eye(4, dtype=np.float32)[np.hstack(self._kinds)]
        for rate in (0.002, 0.0005):
            for batch in batches(len(clues), self._rng):
                odds = np.exp(self.network(clues[batch]))
                self.network.learn(odds / odds.sum(axis=1, keepdims=True) - kinds[batch], rate)
        del self._clues[:-12_000], self._kinds[:-12_000]


def batches(size: int, rng: Any) -> list[Any]:
    return np.array_split(rng.permutation(size), size // _BATCH + 1)


def play(name: str, master: Any, judge: Any, seed: str, reading: Reading | None) -> Played:
    game = get_game(name)
    state = game.start(seed, 2, game.read_options({}))
    last, own, other, signs = [(0,) * len(master.FEATURES)] * 2, [], [], []
    while state.asked and state.rounds <= _LONGEST:
        seat = state.seat
        move, row = master.choose(state.view(seat), judge)
        if reading:
            reading.note(master, state)
        state.apply(move)
        if row is not None:
            own.append(row)
            other.append(last[1 - seat])
            signs.append(1 - 2 * seat)
            last[seat] = row
    payoff = 0 if state.asked else state.payoffs()[0] / RECIPES[name].payoff
    return Played(np.array(own, np.float32), np.array(other, np.float32), signs, payoff)


def fit(
    games: list[Played], networks: Sequence[Network], rates: Sequence[float], rng: Any
) -> float:
    """A pass over the games for each rate. Gives the error that is left."""
    own, other = np.vstack([game.own for game in games]), np.vstack([game.other for game in games])
    signs = np.concatenate([game.signs for game in games])
    for rate in rates:
        worths, returns = ((networks[0](own) + networks[1](other)) * signs).tolist(), []
        for game in reversed(games):
            later = game.payoff
            for _ in game.signs:
                returns.append(later)
                later += (1 - _LAMBDA) * (worths.pop() - later)
        targets = (signs * np.array(returns[::-1])).astype(np.float32)
        for batch in batches(len(own), rng):
            errors = networks[0](own[batch]) + networks[1](other[batch]) - targets[batch]
            for network in networks:
                network.learn(errors, rate)
    return float(np.std(networks[0](own) + networks[1](other) - targets))


def write(master: Any, name: str, network: Network) -> None:
    units = network.in_whole_numbers().T.astype(int)
    lines = [textwrap.fill(" ".join(map(str, unit)), 100) for unit in units if unit[-1]]
    path, text = Path(master.__file__), "\n".join([f'{name} = """', *lines, '"""'])
    path.write_text(re.sub(rf'\b{name} = """[^"]*"""', text, path.read_text()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=RECIPES)
    parser.add_argument("--rounds", type=int, default=11)
    parser.add_argument("--games", type=int, default=700, help="in each round")
    parser.add_argument("--seed", default="fit")
    parser.add_argument("--keep", type=Path, help="saves each round here, and resumes from it")
    given = parser.parse_args()
    master: Any = import_module(f"referee.games.{given.game}._house.master")
    recipe = RECIPES[given.game]
    guess = np.array([recipe.first_guess.get(name, 0) for name in master.FEATURES])
    rng = np.random.default_rng(list(given.seed.encode()))
    networks, rounds = [Network(len(guess), rng) for _ in range(2)], list[list[Played]]()
    reading = Reading(master.CLUES, rng) if hasattr(master, "CLUES") else None
    if given.keep and given.keep.exists():
        rng, networks, rounds, reading = pickle.loads(given.keep.read_bytes())

    def judge(rows: Sequence[Sequence[float]]) -> Any:
        table = np.array(rows, np.float32)
        # The guess fades out, since a network that has seen few games has wild ideas.
        trust = min(1, len(rounds) / 4)
        worths = trust * networks[0](table) + (1 - trust) * (table @ guess)
        return worths + rng.normal(0, recipe.noise, len(rows))

    while len(rounds) < given.rounds:
        if reading:
            master.READER = reading.network.in_whole_numbers()
        seeds = [f"{given.seed} {len(rounds)} {number}" for number in range(given.games)]
        games = [play(given.game, master, judge, seed, reading) for seed in seeds]
        rounds.append([game for game in games if game.signs])
        latest = [game for each in rounds[-_KEPT_ROUNDS:] for game in each]
        rates = [0.003] * (12 if len(rounds) < 3 else 3) + [0.001, 0.001, 0.0003]
        error = fit(latest, networks, rates, rng)
        write(master, "WEIGHTS", networks[0])
        if reading:
            reading.fit()
            write(master, "READING_WEIGHTS", reading.network)
        if given.keep:
            given.keep.write_bytes(pickle.dumps((rng, networks, rounds, reading)))
        length = np.mean([len(game.signs) for game in games])
        print(
            f"round {len(rounds)}: {length:.1f} positions a game, error {error:.3f}, "
            f"{time.process_time():.0f} s of CPU",
            flush=True,
        )


if __name__ == "__main__":
    main()
