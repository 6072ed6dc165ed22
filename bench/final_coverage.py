"""How often a final's intervals hold the truth, when its tables share their deals.

python -m bench.final_coverage [--runs 200]
"""

import argparse

from tests.contests.simulated import coverage


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    runs = parser.parse_args().runs
    for seats in (2, 4):
        for shared in (0, 0.5, 1):
            share = coverage(seats, 20, 100, runs, shared)
            print(
                f"{seats} seats, luck shared {shared:.0%}: {share:.1%} of intervals hold the truth"
            )


if __name__ == "__main__":
    main()
