"""Fits the weights of tarot's expert by self-play, from nothing, and writes them to _weights.py.

python -m bench.fit_tarot [--seed fit] [--rounds 24] [--deals 150] [--out FILE]

Each round bids some deals and plays each out several times, drawing moves by a softmax of their
scores. Calls, discards and cards then take one natural policy gradient step, in which a playing
is judged against the others of its deal. Bids use a least-squares forecast of the margin.
"""

import argparse
import copy
import math
import random
import statistics
import textwrap
import time
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from referee.games import tarot
from referee.games.tarot._card_play import card_choice
from referee.games.tarot._declarations import deal
from referee.games.tarot._judgement import (
    Features,
    bid_features,
    bid_worth,
    call_choice,
    discard_choice,
    weigh,
)
from referee.games.tarot._rules import TarotState

TABLES = (4, 4, 5, 4, 3)
PLAYINGS = 4
FIRST_STEP, LAST_STEP = 1.2, 0.4
DAMPING = 12.0
"""Holds back the weight of a feature that few decisions have tested."""
BID_NOISE = 5.0
"""In points of margin. Makes it try hands and contracts that it would otherwise never learn of."""
BID_MEMORY = 0.9
"""What is left of a deal's say in the forecast after each round, as the play improves."""
CHOICES = {"call": call_choice, "discard": discard_choice, "play": card_choice}


class Decision(NamedTuple):
    seat: int
    situation: str
    features: list[Features]
    odds: list[float]
    chosen: int


class Auction(NamedTuple):
    round: int
    features: Features
    margin: float


def matrix(rows: list[Features]) -> tuple[list[str], NDArray[np.float64]]:
    names = sorted(set().union(*rows))
    zeros = dict.fromkeys(names, 0.0)
    return names, np.array([list((zeros | row).values()) for row in rows], dtype=float)


class Learner:
    def __init__(self, seed: str) -> None:
        self.seed = seed
        self.chance = random.Random(seed)
        self.weights: dict[str, dict[str, float]] = defaultdict(dict)
        self.auctions: dict[str, list[Auction]] = defaultdict(list)

    def learn(self, round: int, deals: int, step: float) -> None:
        judged: dict[str, list[tuple[Decision, float]]] = defaultdict(list)
        for number in range(deals):
            players = TABLES[number % len(TABLES)]
            start, bid = self.bid_until_taken(players)
            playings = [self.play_out(copy.deepcopy(start)) for _ in range(PLAYINGS)]
            margin = statistics.mean(score.margin for score, _ in playings)
            self.auctions[f"bid among {players}"].append(Auction(round, bid, margin))
            # The margin and the last-trick bonus follow the payoff, with far less noise.
            results = [score.margin + 10 * score.petit for score, _ in playings]
            for result, (score, decisions) in zip(results, playings, strict=True):
                gain = result - (sum(results) - result) / (PLAYINGS - 1)
                for decision in decisions:
                    side = 1 if decision.seat in score.attack else -1
                    judged[decision.situation].append((decision, side * gain))
        for situation, evidence in judged.items():
            self.improve(self.weights[situation], evidence, step)
        for situation, auctions in self.auctions.items():
            self.weights[situation] = self.forecast(auctions, round)

    def bid_until_taken(self, players: int) -> tuple[TarotState, Features]:
        weights = self.weights[f"bid among {players}"]
        while True:
            state = TarotState(*deal(f"{self.seed} {self.chance.getrandbits(64)}", players))
            winning: Features = {}
            while state.asked == "bid":
                view = state.view(state.seat)
                options = {bid: bid_features(view, bid) for bid in view.legal}
                worth = {
                    bid: bid_worth(bid, self.chance.gauss(weigh(features, weights), BID_NOISE))
                    for bid, features in options.items()
                }
                bid = max(worth, key=worth.__getitem__)
                winning = winning if bid == "pass" else options[bid]
                state.apply(bid)
            if winning:
                return state, winning

    def play_out(self, state: TarotState) -> tuple[tarot.Score, list[Decision]]:
        decisions = []
        while state.asked is not None:
            view = state.view(state.seat)
            if state.asked not in CHOICES:
                state.apply(None)
            elif len(view.legal) == 1:
                state.apply(view.legal[0])
            else:
                situation, moves, features = CHOICES[state.asked](view)
                scores = [weigh(each, self.weights[situation]) for each in features]
                top = max(scores)
                odds = [math.exp(score - top) for score in scores]
                chosen = self.chance.choices(range(len(moves)), odds)[0]
                decisions.append(Decision(state.seat, situation, features, odds, chosen))
                state.apply(moves[chosen])
        assert state.score is not None
        return state.score, decisions

    @staticmethod
    def improve(
        weights: dict[str, float], evidence: list[tuple[Decision, float]], step: float
    ) -> None:
        decisions, gains = zip(*evidence, strict=True)
        names, rows = matrix([each for decision in decisions for each in decision.features])
        sizes = np.array([len(decision.odds) for decision in decisions])
        starts = np.cumsum(sizes) - sizes
        chances = np.concatenate([decision.odds for decision in decisions])
        chances /= np.repeat(np.add.reduceat(chances, starts), sizes)
        rows -= np.repeat(np.add.reduceat(rows * chances[:, None], starts), sizes, axis=0)
        gradient = np.array(gains) @ rows[starts + [decision.chosen for decision in decisions]]
        fisher = rows.T @ (rows * chances[:, None]) + DAMPING * np.eye(len(names))
        for name, change in zip(names, np.linalg.solve(fisher, gradient), strict=True):
            # Rounding keeps the last bits, which vary by machine, from changing the next round.
            weights[name] = round(weights.get(name, 0.0) + step * float(change), 2)

    @staticmethod
    def forecast(auctions: list[Auction], now: int) -> dict[str, float]:
        names, rows = matrix([auction.features for auction in auctions])
        weighted = rows.T * [BID_MEMORY ** (now - auction.round) for auction in auctions]
        margins = [auction.margin for auction in auctions]
        fitted = np.linalg.solve(weighted @ rows + 0.02 * np.eye(len(names)), weighted @ margins)
        return {name: round(float(value), 2) for name, value in zip(names, fitted, strict=True)}


def source(weights: dict[str, dict[str, float]], command: str) -> str:
    lines = [f'"""The weights of the expert, written by:\n\n{command}\n"""\n\nWEIGHTS = {{']
    for situation, named in sorted(weights.items()):
        pairs = " ".join(f'"{name}":{value},' for name, value in sorted(named.items()) if value)
        body = [f"        {line.replace(':', ': ')}" for line in textwrap.wrap(pairs, 84)]
        lines += [f'    "{situation}": {{', *body, "    },"]
    return "\n".join([*lines, "}  # fmt: skip\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", default="fit")
    parser.add_argument("--rounds", type=int, default=24)
    parser.add_argument("--deals", type=int, default=150, help="in each round")
    parser.add_argument("--out", type=Path, default=Path(tarot.__file__).with_name("_weights.py"))
    arguments = parser.parse_args()
    seed, rounds, deals = arguments.seed, arguments.rounds, arguments.deals
    if rounds < 1 or deals < len(TABLES):
        parser.error(f"it needs at least 1 round of {len(TABLES)} deals")
    learner = Learner(seed)
    for number in range(rounds):
        learner.learn(number, deals, FIRST_STEP + (LAST_STEP - FIRST_STEP) * number / rounds)
        print(f"round {number + 1} of {rounds}, {time.process_time():.0f} s of CPU", flush=True)
    command = f"python -m bench.fit_tarot --seed {seed} --rounds {rounds} --deals {deals}"
    arguments.out.write_text(source(learner.weights, command), encoding="utf-8")


if __name__ == "__main__":
    main()
