"""Steps a second of CPU in the learning environments, beside PettingZoo's and RLCard's gin rummy.

python -m bench.learning [--rounds N]
python -m bench.learning --export    the memory and time of `cardhall export` instead
"""

import argparse
import os
import re
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path
from random import Random

import cardhall
from bench import peers
from bench.measuring import COMMAND, alternate, cpu_seconds, report, report_ratio
from bench.peers.run import random_episodes
from referee.chance import deal_seed
from referee.games import NAMES, get_game
from referee.match import Match, PlayedGame, Results
from referee.records.record import Record

_SECONDS = 1
_PEERS = {"pettingzoo": "PettingZoo's gin rummy", "rlcard_steps": "RLCard's gin rummy"}


def rate(game: str) -> float:
    play = random_episodes(cardhall.env(game))
    started, steps = time.process_time(), 0
    while time.process_time() - started < _SECONDS:
        steps += play()
    return steps / (time.process_time() - started)


def write_record(path: Path, decisions: int) -> int:
    """Random rummy, until it has at least so many decisions."""
    game, rng, games, made = get_game("rummy"), Random(1), list[PlayedGame](), 0
    while made < decisions or len(games) % 2:
        deal, rotation = divmod(len(games), 2)
        state, moves = game.start(deal_seed("1", deal), 2, game.read_options({})), []
        while state.asked:
            moves.append(state.apply(rng.choice(state.legal())))
        games.append(PlayedGame(deal, rotation, moves, state.payoffs(), state.rounds))
        made += len(moves)
    match = Match(game, 2, "1", len(games) // 2, block_size=1)
    path.write_bytes(Record(match, ["a", "b"], Results(games)).dump())
    return made


def measure_export() -> None:
    with tempfile.TemporaryDirectory() as folder:
        record, arrays = Path(folder, "match.json"), Path(folder, "rows.npz")
        for size in (10_000, 1_000_000):
            decisions = write_record(record, size)
            process = subprocess.Popen([*COMMAND, "export", record, arrays])
            # A child's ru_maxrss starts from its parent's size, so its own mark is read instead.
            peak = 0
            while not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                status = Path(f"/proc/{process.pid}/status").read_text()
                peak = max([peak, *map(int, re.findall(r"VmHWM:\s*(\d+)", status))])
                time.sleep(0.05)
            started = cpu_seconds()
            assert process.wait() == 0
            print(
                f"{decisions:,} decisions: {peak / 1024:.0f} MiB at most, "
                f"{cpu_seconds() - started:.1f} s of CPU, {arrays.stat().st_size / 1e6:.1f} MB"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--export", action="store_true")
    given = parser.parse_args()
    if given.export:
        measure_export()
        return
    peers.install()
    measures = {title: partial(peers.peer_rate, name) for name, title in _PEERS.items()}
    rates = alternate(measures | {game: partial(rate, game) for game in NAMES}, given.rounds)
    print("Random legal actions, with an observation and a mask at each step: median (range)")
    for name, values in rates.items():
        report(f"{name}, steps a second", values)
    for game in NAMES:
        for title in _PEERS.values():
            report_ratio(f"{game} over {title}", rates[game], rates[title])


if __name__ == "__main__":
    main()
