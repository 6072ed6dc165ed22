"""The verdicts of simulated duels with a known Elo difference, and the deals that they take.

python -m bench.sequential [--runs 1000] [--batch 200]
"""

import argparse
import statistics

from tests.duels.simulated import duel


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    parser.add_argument("--batch", type=int, default=200)
    arguments = parser.parse_args()
    print("ties  lead  better   worse    none  capped  covered  median deals")
    for ties in (0.3, 0.9):
        for lead in (0, 5, 10, 50):
            ends = [duel(lead, ties, seed, arguments.batch) for seed in range(arguments.runs)]
            columns = [
                *(
                    [e.verdict == v for e in ends]
                    for v in ("better", "worse", "no difference found")
                ),
                [end.capped for end in ends],
                [end.low <= lead <= end.high for end in ends],
            ]
            shares = "".join(f"{statistics.fmean(column):8.1%}" for column in columns)
            deals = statistics.median(end.deals for end in ends)
            print(f"{ties:4.0%}{lead:6}{shares}{deals:15,.0f}")


if __name__ == "__main__":
    main()
