"""Steps a second of CPU in the learning environments, beside PettingZoo's and RLCard's gin rummy.

python -m bench.learning [--rounds N]
"""

import argparse
import time
from functools import partial

import cardhall
from bench import peers
from bench.measuring import alternate, report, report_ratio
from bench.peers.run import random_episodes
from referee.games import NAMES

_SECONDS = 1
_PEERS = {"pettingzoo": "PettingZoo's gin rummy", "rlcard_steps": "RLCard's gin rummy"}


def rate(game: str) -> float:
    play = random_episodes(cardhall.env(game))
    started, steps = time.process_time(), 0
    while time.process_time() - started < _SECONDS:
        steps += play()
    return steps / (time.process_time() - started)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    peers.install()
    measures = {title: partial(peers.peer_rate, name) for name, title in _PEERS.items()}
    rates = alternate(measures | {game: partial(rate, game) for game in NAMES}, rounds)
    print("Random legal actions, with an observation and a mask at each step: median (range)")
    for name, values in rates.items():
        report(f"{name}, steps a second", values)
    for game in NAMES:
        for title in _PEERS.values():
            report_ratio(f"{game} over {title}", rates[game], rates[title])


if __name__ == "__main__":
    main()
