"""How each house bot scores against a table of the one before it, and the CPU that it takes.

python -m bench.strength GAME [--bots master] [--deals 1000] [--seed S]
"""

import argparse
import math
import statistics
import time
from itertools import pairwise

from referee.bots.program import Program, house_program
from referee.bots.trusted import TrustedPlayer
from referee.folders import HOUSE_BOTS
from referee.game import Call, Game, Move
from referee.games import NAMES, get_game
from referee.loop import play_match
from referee.match import Match, new_seed
from referee.scoring import observe, pair_score


class TimedPlayer(TrustedPlayer):
    def _run(self, calls: list[Call], wants_move: bool) -> Move:
        started = time.process_time()
        try:
            return super()._run(calls, wants_move)
        finally:
            self.cpu_seconds += time.process_time() - started


def measure(game: Game, bot: Program, opponent: Program, seed: str, deals: int) -> str:
    """One line: the bot's share of the points at the ladder's table, with its 95% margin."""
    match = Match(game, game.ladder_bots, seed, deals)
    others = range(1, match.bot_count)
    players = [TimedPlayer(game, bot), *(TrustedPlayer(game, opponent) for _ in others)]
    results = play_match(match, players)
    if results.fouls:
        raise SystemExit(f"a foul spoils the measurement: {results.fouls[0].message}")
    scores = [
        statistics.mean(pair_score(pattern, 0, other) or 0 for other in others)
        for pattern, _ in observe(match, results)
    ]
    games = sum(0 in match.seating(played.rotation) for played in results.games)
    margin = 1.96 * statistics.stdev(scores) / math.sqrt(deals)
    return (
        f"{statistics.mean(scores):.1%} ± {margin:.1%} of {deals:,} deals, "
        f"{1000 * players[0].cpu_seconds / games:.1f} ms of CPU a game"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=NAMES)
    parser.add_argument("--deals", type=int, default=1000)
    parser.add_argument("--seed", default=new_seed(), help="fresh deals unless given")
    parser.add_argument("--bots", nargs="+", choices=HOUSE_BOTS[1:], default=HOUSE_BOTS[1:-1])
    arguments = parser.parse_args()
    game = get_game(arguments.game)
    print(f"{game.name}, seed {arguments.seed}")
    for weaker, stronger in pairwise(HOUSE_BOTS):
        if stronger not in arguments.bots:
            continue
        programs = house_program(game, stronger), house_program(game, weaker)
        result = measure(game, *programs, arguments.seed, arguments.deals)
        print(f"{stronger} against {weaker}: {result}", flush=True)


if __name__ == "__main__":
    main()
