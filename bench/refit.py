"""The CPU time and memory of one refit from nothing, and of ranking and scheduling after it.

OPENBLAS_NUM_THREADS=1 python -m bench.refit [--seats 2] [--versions 2000] [--scale 1]
"""

import argparse
import random
import resource
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ladder.ratings.matchmaking import Policy, next_pairings
from referee.stats import Tally, fit_tallies, rank_ranges
from tests.ratings.simulated import ANCHOR, Ladder, field


@contextmanager
def timed(what: str) -> Iterator[None]:
    started = time.process_time()
    yield
    print(f"{what}: {1000 * (time.process_time() - started):,.0f} ms of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seats", type=int, default=2)
    parser.add_argument("--versions", type=int, default=2000)
    parser.add_argument("--matches", type=int, default=20, help="played by each version")
    parser.add_argument("--scale", type=int, default=1, help="multiplies every total")
    arguments = parser.parse_args()
    versions, seats, scale = arguments.versions, arguments.seats, arguments.scale
    ladder = Ladder(field(versions, seed=0, spread=250), seed=0, ties=0.3)
    for _ in range(versions * arguments.matches // seats):
        ladder.play(ladder.chance.sample(range(versions), seats), 200)
    tallies = [Tally(*key, scale * deals, scale * deals) for key, deals in ladder.totals.items()]
    ladder.totals.clear()
    print(f"{versions:,} versions, {len(tallies):,} tallies, {scale * ladder.total_deals:,} deals")

    with timed("refit"):
        ladder.ratings = fit_tallies(tallies, ANCHOR)
    with timed("ranks"):
        rank_ranges(ladder.ratings)
    candidates, restless = ladder.candidates(), Policy(seats, rest_width=0, rest_deals=10**9)
    with timed("scheduling 4 matches"):
        next_pairings(candidates, ladder.met, ANCHOR, restless, 4, random.Random(0))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    print(f"peak memory of the whole process: {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
