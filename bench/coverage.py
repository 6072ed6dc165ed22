"""How often 95% intervals and ranges of ranks hold the truth, for bots of known strength.

python -m bench.coverage [--runs 1000]
"""

import argparse

from tests.ratings.coverage import SETTINGS, coverage, identical_ranks


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    runs = parser.parse_args().runs
    for name, setting in SETTINGS.items():
        intervals, boards = coverage(setting, runs)
        print(f"{name}: {intervals:.1%} of intervals, {boards:.1%} of boards")
    firsts = [identical_ranks(200, seed).count(1) for seed in range(max(1, runs // 5))]
    print(
        f"200 identical bots: all share first place on {firsts.count(200)} of {len(firsts)} "
        f"boards, and never fewer than {min(firsts)} do"
    )


if __name__ == "__main__":
    main()
