"""Matchmaking against a round robin at ordering the top ten, and how soon a new bot is placed.

OPENBLAS_NUM_THREADS=1 python -m bench.matchmaking [--runs 20] [--pair-deals 10] [--rest-width 50]
"""

import argparse
import statistics
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from ladder.ratings.matchmaking import Policy
from tests.ratings.simulated import Ladder, field, place_newcomer

TIES = 0.3


class LadderWithSpecialist(Ladder):
    """The last bot is average, but plays 50 Elo above the leader against the ten best others."""

    def strengths(self, bots: Sequence[int]) -> list[float]:
        *others, _ = self.elos
        top = sorted(others)[-10:]
        inspired = any(others[bot] >= top[0] for bot in bots if bot < len(others))
        special = top[-1] + 50 if inspired else 1500
        return [others[bot] if bot < len(others) else special for bot in bots]


def specialist_place(bots: int, seed: int) -> int:
    """Where the specialist ends, after a head start of 200 deals against the leader."""
    ladder = LadderWithSpecialist(field(bots, seed), seed, TIES)
    specialist = bots - 1
    ladder.play((specialist, max(range(specialist), key=ladder.elos.__getitem__)), 200)
    ladder.refit()
    ladder.settle(Policy(2), 8)
    return 1 + sum(r.elo > ladder.ratings[specialist].elo for r in ladder.ratings.values())


def misplacement(ladder: Ladder) -> float:
    """How many places, on average, the ten truly best bots stand from where they belong."""
    shown = sorted(ladder.ratings, key=lambda bot: -ladder.ratings[bot].elo)
    best = sorted(shown, key=lambda bot: -ladder.elos[bot])[:10]
    return statistics.fmean(abs(shown.index(bot) - place) for place, bot in enumerate(best))


def round_robin(elos: list[float], seed: int, pair_deals: int) -> Ladder:
    ladder = Ladder(elos, seed, TIES)
    for pair in combinations(range(len(elos)), 2):
        ladder.play(pair, pair_deals)
    ladder.refit()
    return ladder


def compare(runs: int, pair_deals: int, rest_width: float) -> None:
    errors: dict[str, list[float]] = defaultdict(list)
    covered, shares = [], []
    policy = Policy(2, rest_width)
    for seed in range(runs):
        elos = field(200, seed)
        everyone = round_robin(elos, seed, pair_deals)
        errors[f"round robin, {everyone.total_deals:,} deals"].append(misplacement(everyone))
        ladder = Ladder(elos, seed, TIES)
        for name, share in (("a tenth of them", 1 / 10), ("a third of them", 1 / 3)):
            ladder.settle(policy, 8, share * everyone.total_deals)
            errors[name].append(misplacement(ladder))
        ladder.settle(policy, 8)
        errors["at rest"].append(misplacement(ladder))
        shares.append(ladder.total_deals)
        covered += ladder.covered()
    for name, values in errors.items():
        error = statistics.stdev(values) / runs**0.5
        print(f"{name}: the top ten are {statistics.fmean(values):.2f} ± {error:.2f} places off")
    print(
        f"rest comes after {statistics.fmean(shares):,.0f} deals, "
        f"with {statistics.fmean(covered):.1%} of intervals holding the truth"
    )


def newcomers(runs: int, seats: int, bots: int) -> None:
    costs = []
    for seed in range(runs):
        ladder, policy = Ladder(field(bots, seed), seed, TIES), Policy(seats)
        if bots > 3:
            ladder.settle(policy, 8)
        costs.append(place_newcomer(ladder, ladder.dice.normal(1500, 100), policy, matches=2))
    deals, rounds = map(statistics.median, zip(*costs, strict=True))
    where = f"a resting ladder of {bots}" if bots > 3 else "a new ladder"
    print(f"{seats} seats, {where}: ±50 Elo after a median {deals:.0f} deals in {rounds} rounds")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--pair-deals", type=int, default=10, help="in the round robin")
    parser.add_argument("--rest-width", type=float, default=Policy(2).rest_width)
    arguments = parser.parse_args()
    compare(arguments.runs, arguments.pair_deals, arguments.rest_width)
    places = sorted(specialist_place(100, seed) for seed in range(arguments.runs))
    print(
        f"a bot that beats only the top ten of 100 ends at a median place of "
        f"{statistics.median(places):.0f}, and first in {places.count(1)} of {len(places)} runs"
    )
    for seats in (2, 4):
        for bots in (3, 20):
            newcomers(arguments.runs, seats, bots)


if __name__ == "__main__":
    main()
