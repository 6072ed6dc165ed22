"""How tables of one tarot house bot bid, and how fast the match loop plays them in-process.

python -m bench.tarot_tables [--deals 1000] [--seed S] [--bots random greedy] [--players 3 4 5]
                             [--bids-only]
"""

import argparse
import time
from collections import Counter

from referee.bots.program import house_program
from referee.bots.trusted import TrustedPlayer
from referee.chance import deal_seed
from referee.folders import HOUSE_BOTS
from referee.games import get_game
from referee.games.tarot import BIDS, Score
from referee.loop import Leg
from referee.match import Match, Results, new_seed
from referee.player import Sitting
from referee.records.replay import positions


def measure(bot: str, seats: int, seed: str, deals: int) -> str:
    """One rotation is enough, since the same bot sits in every seat."""
    game = get_game("tarot")
    match, results = Match(game, seats, seed, deals), Results()
    players = [TrustedPlayer(game, house_program(game, bot)) for _ in range(seats)]
    started = time.process_time()
    Leg(match, 0, players, results).play(range(deals))
    speed = sum(player.decisions for player in players) / (time.process_time() - started)
    if results.fouls:
        raise SystemExit(f"a foul spoils the measurement: {results.fouls[0].message}")
    contracts: Counter[str] = Counter()
    made = 0
    for played in results.games:
        *_, (state, _) = positions(match, played)
        ending = state.view(0).history[-1]
        made += isinstance(ending, Score) and ending.margin >= 0
        contracts[max(map(str, played.moves[:seats]), key=BIDS.index)] += 1
    taken = deals - contracts["pass"]
    spread = ", ".join(f"{bid} {contracts[bid] / deals:.1%}" for bid in BIDS[1:])
    return (
        f"passed out {contracts['pass'] / deals:.1%}, {spread}; "
        f"made {made / max(taken, 1):.1%} of {taken:,}; {speed:,.0f} decisions per CPU-second"
    )


def measure_bids(bot: str, seats: int, seed: str, deals: int) -> str:
    """Stops each deal after the auction, which is far quicker for a bot that searches."""
    game, contracts = get_game("tarot"), Counter[str]()
    player = TrustedPlayer(game, house_program(game, bot))
    player.start(Sitting(0, 0, 0, seed))
    for deal in range(deals):
        sitting = Sitting(deal, 0, 0, deal_seed(seed, deal))
        state = game.start(sitting.deal_seed, seats, {})
        player.begin_game(sitting, state)
        bids = [str(state.apply(player.move(state))) for _ in range(seats)]
        contracts[max(bids, key=BIDS.index)] += 1
    player.close()
    return ", ".join(f"{bid} {contracts[bid] / deals:.1%}" for bid in BIDS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=1000)
    parser.add_argument("--seed", default=new_seed(), help="fresh deals unless given")
    parser.add_argument("--bots", nargs="+", choices=HOUSE_BOTS, default=HOUSE_BOTS[:-1])
    parser.add_argument("--players", nargs="+", type=int, choices=(3, 4, 5), default=[4])
    parser.add_argument("--bids-only", action="store_true")
    arguments = parser.parse_args()
    run = measure_bids if arguments.bids_only else measure
    print(f"tarot, seed {arguments.seed}")
    for bot in arguments.bots:
        for seats in arguments.players:
            print(f"{seats} × {bot}: {run(bot, seats, arguments.seed, arguments.deals)}")


if __name__ == "__main__":
    main()
