"""Bots of known strength, and a ladder of them, for the simulations and their tests."""

import random
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import combinations

import numpy as np

from ladder.ratings.matchmaking import Candidate, Pairing, Policy, next_pairings
from referee.scoring import Pattern
from referee.stats import ELO_PER_LOGIT, Rating, Tally, fit_tallies

ANCHOR = 0
HOUSE_ELOS = (1500.0, 600.0, 1570.0)
"""The anchor, a house bot that hardly ever scores, and a better one."""


def outcome_chances(lead: float, ties: float) -> list[float]:
    """The chances of a win, a draw and a loss. `ties` is the share of draws between equals."""
    score = 1 / (1 + 10 ** (-lead / 400))
    draw = 2 * ties * min(score, 1 - score)
    return [score - draw / 2, draw, 1 - score - draw / 2]


class Ladder:
    """Bot i has the true rating `elos[i]`. The first three are house bots."""

    def __init__(self, elos: Sequence[float], seed: int, ties: float = 0) -> None:
        self.elos, self.ties = list(elos), ties
        self.owners: dict[int, int] = {}  # A bot that is not listed has an owner of its own.
        self.dice, self.chance = np.random.default_rng(seed), random.Random(seed)
        self.totals: Counter[tuple[tuple[Hashable, ...], Pattern]] = Counter()
        self.met: Counter[tuple[int, int]] = Counter()
        self.deals: Counter[int] = Counter()
        self.total_deals = 0
        self.ratings: dict[int, Rating] = {}

    def play(self, bots: Sequence[int], deals: int) -> None:
        for pattern, times in self.outcomes(bots, deals).items():
            self.totals[tuple(bots), pattern] += times
        self.met.update(dict.fromkeys(combinations(sorted(set(bots)), 2), deals))
        self.deals.update(dict.fromkeys(bots, deals))
        self.total_deals += deals

    def strengths(self, bots: Sequence[int]) -> list[float]:
        return [self.elos[bot] for bot in bots]

    def outcomes(self, bots: Sequence[int], deals: int) -> dict[Pattern, int]:
        elos = np.array(self.strengths(bots))
        if len(bots) == 2:
            counts = self.dice.multinomial(deals, outcome_chances(elos[0] - elos[1], self.ties))
            return dict(zip([(0, 1), (0, 0), (1, 0)], counts.tolist(), strict=True))
        # Gumbel noise gives every pair of the table exactly the Bradley–Terry chances.
        form = elos / ELO_PER_LOGIT + self.dice.gumbel(size=(deals, len(bots)))
        places = (form[:, None, :] > form[:, :, None]).sum(axis=2)
        return Counter(map(tuple, places.tolist()))

    def tallies(self) -> list[Tally]:
        return [Tally(*key, deals, deals) for key, deals in self.totals.items() if deals]

    def refit(self) -> dict[int, Rating]:
        start = {bot: rating.elo for bot, rating in self.ratings.items()}
        self.ratings = fit_tallies(self.tallies(), ANCHOR, start=start)
        return self.ratings

    def candidates(self) -> list[Candidate]:
        house = len(HOUSE_ELOS)
        return [
            Candidate(b, self.owners.get(b, b), b < house, self.ratings.get(b), self.deals[b], 0)
            for b in range(len(self.elos))
        ]

    def play_round(self, policy: Policy, matches: int) -> list[Pairing]:
        """Schedules, plays and refits once."""
        pairings = next_pairings(self.candidates(), self.met, ANCHOR, policy, matches, self.chance)
        for pairing in pairings:
            self.play(pairing.bots, pairing.deals)
        self.refit()
        return pairings

    def settle(self, policy: Policy, matches: int, most_deals: float = np.inf) -> None:
        """Plays rounds until every bot rests or the ladder has played `most_deals`."""
        while self.total_deals < most_deals and self.play_round(policy, matches):
            pass

    def covered(self) -> list[bool]:
        """For each bot but the anchor, whether its interval holds the truth."""
        return [r.low <= self.elos[b] <= r.high for b, r in self.ratings.items() if b != ANCHOR]


def field(count: int, seed: int, centre: float = 1500, spread: float = 150) -> list[float]:
    """True ratings: the house bots', then normally distributed uploads."""
    uploads = np.random.default_rng([seed, 1]).normal(centre, spread, count - len(HOUSE_ELOS))
    return [*HOUSE_ELOS, *uploads.tolist()]


def long_history(versions: int, active: int, seats: int, seed: int, matches: int = 20) -> Ladder:
    """Each version has about `matches`, against the anchor and those that are active beside it."""
    ladder = Ladder(field(versions, seed, spread=250), seed, ties=0.3)
    for bot in range(1, versions):
        earlier = range(max(0, bot - active), max(bot, seats + 1))
        for number in range(matches // seats):
            drawn = [*[ANCHOR] * (number == 0), *ladder.chance.sample(earlier, seats)]
            others = [other for other in dict.fromkeys(drawn) if other != bot][: seats - 1]
            ladder.play(sorted([bot, *others]), 200 if number else 20)
    return ladder


def place_newcomer(ladder: Ladder, elo: float, policy: Policy, matches: int) -> tuple[int, int]:
    """Adds a bot; gives the deals and rounds of scheduling that bring it within ±50 Elo."""
    bot, rounds = len(ladder.elos), 0
    ladder.elos.append(elo)
    while bot not in ladder.ratings or ladder.ratings[bot].high - ladder.ratings[bot].low > 100:
        if not ladder.play_round(policy, matches):
            break
        rounds += 1
    return ladder.deals[bot], rounds
