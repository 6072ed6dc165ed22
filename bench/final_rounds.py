"""A final in rounds against the ten-deal round robin, in seeded simulations.

python -m bench.final_rounds [--entrants 200] [--runs 8] [--seats 2] [--field NAME ...]
    [--parts 20 8 3 2] [--real-bots]
"""

import argparse
import tempfile
from itertools import combinations
from pathlib import Path

import numpy as np

import cardhall
from bench.final import lapsing_bot
from ladder.contests.schedule import Schedule
from referee.games import get_game
from referee.records.outcome import Outcome
from referee.records.record import parse
from referee.scoring import pair_score
from referee.stats import Floats
from tests.contests.simulated import Field, Simulation
from worker.runtimes.registry import starter

FIELDS = {"plain": Field(), "match-ups": Field(match_ups=150), "wide": Field(spread=400)}
_DEALS = 10
_REAL_DEALS = 400


def mean_and_error(values: Floats) -> str:
    return f"{values.mean():6.2f} ± {values.std(ddof=1) / len(values) ** 0.5:4.2f}"


def real_correlation() -> float:
    """Of the starter's scores against three bots that play in different ways."""
    scores = []
    with tempfile.TemporaryDirectory() as folder:
        own, other, record = (Path(folder, name) for name in ("own.py", "other.py", "match.json"))
        own.write_bytes(starter(get_game("rummy"), "bot.py"))
        other.write_bytes(lapsing_bot(0))
        for opponent in ("house:greedy", "house:expert", str(other)):
            bots = [str(own), opponent]
            cardhall.play("rummy", bots, seed="7", deals=_REAL_DEALS, record=record, trusted=True)
            patterns = Outcome.of(parse(record.read_bytes())[0]).patterns
            scores.append(np.array([pair_score(pattern, 0, 1) for pattern in patterns], float))
    return float(np.mean([np.corrcoef(pair)[0, 1] for pair in combinations(scores, 2)]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entrants", type=int, default=200)
    parser.add_argument("--runs", type=int, default=8)
    parser.add_argument("--seats", type=int, default=2)
    parser.add_argument("--field", nargs="+", choices=FIELDS, default=["plain", "match-ups"])
    parser.add_argument("--parts", nargs="+", type=int, default=[20, 8, 3, 2], help="of its deals")
    parser.add_argument("--real-bots", action="store_true")
    arguments = parser.parse_args()
    entrants, seats, seeds = arguments.entrants, arguments.seats, range(max(2, arguments.runs))
    whole = Schedule("any", entrants, seats, _DEALS).round_robin_budget
    if arguments.real_bots:
        print(f"correlation between real rummy bots: {real_correlation():.2f}")
    for name in arguments.field:
        print(f"{f'{name}, {entrants} entrants':42}{'top ten':>13} {'whole field':>13}  covered")
        for shared in (0, 0.25, 0.5):
            field = FIELDS[name]._replace(shared=shared)
            finals = (Simulation(field, entrants, seed) for seed in seeds)
            off = np.array([each.misplacement(each.round_robin(seats, _DEALS)) for each in finals])
            label = f"round robin, correlation {abs(Simulation(field, 2, 0).correlation()):.2f}"
            print(f"  {label:39}", *map(mean_and_error, off.T), flush=True)
        for part in arguments.parts:
            finals = (Simulation(FIELDS[name], entrants, seed) for seed in seeds)
            found = np.array([each.errors(each.rounds(seats, whole // part)) for each in finals]).T
            label = f"rounds, 1/{part} of its {whole:,} deals each"
            figures = (*map(mean_and_error, found[:2]), f"{found[2].mean():8.1%}")
            print(f"  {label:39}", *figures, flush=True)


if __name__ == "__main__":
    main()
