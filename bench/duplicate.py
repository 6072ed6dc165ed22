"""How many games duplicate deals save over independent ones, when two bots are compared.

python -m bench.duplicate [GAME ...] [--seconds 15] [--seed 7]

The measure is NEW's lead over OLD in payoff. A duplicate deal adds it up over its rotations. Were
each rotation dealt afresh, the variance of that sum would be the sum of the rotations' variances.
The games needed for a given precision go with the variance, so the ratio of the two is the saving.
"""

import argparse
import time

import numpy as np

from referee.bots.program import Program, house_program
from referee.bots.trusted import TrustedPlayer
from referee.duel import DuelTerms
from referee.game import Game
from referee.games import NAMES, get_game
from referee.loop import play_match
from referee.match import Match
from referee.stats import Floats

_DEALS_AT_ONCE = 10
_RESAMPLES = 1000
_ERRATIC = """
import zlib, usual, wild

def _mixed(name):
    chosen = getattr(usual, name)
    def call(*arguments):
        move = chosen(*arguments)
        lapse = zlib.crc32(repr(arguments).encode()) % 50 == 0 and hasattr(wild, name)
        return getattr(wild, name)(*arguments) if lapse else move
    return call
"""


def erratic_greedy(game: Game) -> Program:
    """Stands for a small edit: house:greedy, but house:random makes one decision in fifty."""
    (usual,), (wild,) = (house_program(game, name).files.values() for name in ("greedy", "random"))
    lines = [_ERRATIC]
    for name in (callback.name for callback in game.callbacks):
        if f"def {name}(".encode() in usual:
            lines.append(f"{name} = _mixed({name!r})")
    return Program({"bot.py": "\n".join(lines).encode(), "usual.py": usual, "wild.py": wild})


def leads(game: Game, new: Program, seed: str, seconds: float) -> Floats:
    """NEW's lead over house:greedy, with a row for each deal and a column for each rotation."""
    roles, greedy = DuelTerms(game, seed).roles, house_program(game, "greedy")
    players = [TrustedPlayer(game, new if role == "new" else greedy) for role in roles]
    signs = [{"new": 1, "old": -1, "house": 0}[role] for role in roles]
    rows: list[Floats] = []
    end = time.process_time() + seconds
    while time.process_time() < end:
        match = Match(game, len(roles), f"{seed} {len(rows)}", _DEALS_AT_ONCE)
        results = play_match(match, players)
        if results.fouls:
            raise SystemExit(f"a foul spoils the measurement: {results.fouls[0].message}")
        rows.append(np.zeros((match.deals, len(roles))))
        for played in results.games:
            seated = [signs[bot] for bot in match.seating(played.rotation)]
            rows[-1][played.deal, played.rotation] = np.dot(seated, played.payoffs)
    return np.concatenate(rows)


def saving(table: Floats) -> float:
    return float(table.var(axis=0).sum() / max(table.sum(axis=1).var(), 1e-12))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=NAMES)
    parser.add_argument("--seconds", type=float, default=15, help="of CPU for each row")
    parser.add_argument("--seed", default="7")
    arguments = parser.parse_args()
    dice = np.random.default_rng(0)
    for game in map(get_game, arguments.games):
        rivals = {"expert": house_program(game, "expert"), "erratic greedy": erratic_greedy(game)}
        for name, program in rivals.items():
            table = leads(game, program, arguments.seed, arguments.seconds)
            resampled = [saving(dice.choice(table, len(table))) for _ in range(_RESAMPLES)]
            low, high = np.percentile(resampled, [2.5, 97.5])
            print(
                f"{game.name}, {name} against greedy, {len(table):,} deals: independent deals "
                f"take {saving(table):.1f} times the games ({low:.1f} to {high:.1f})",
                flush=True,
            )


if __name__ == "__main__":
    main()
