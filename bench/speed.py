"""Local play, beside the bare round trip and three peers.

python -m bench.speed [--rounds 5] [--no-peers]

Rates are on one core and per second of CPU, with every process and the command's start counted.
"""

import argparse
import os
import select
import time
from collections.abc import Callable
from functools import partial

from bench import peers
from bench.measuring import (
    TRIVIAL_BOT,
    alternate,
    per_cpu_second,
    play,
    report,
    report_ratio,
)
from referee.games import NAMES

_ROUND_TRIPS = 200_000
_PEERS = {
    "RLCard's gin rummy": "rlcard",
    "OpenSpiel's gin rummy": "openspiel",
    "kaggle-environments": "kaggle",
}


def bare_round_trips() -> int:
    """Write, poll, read and one look at the child's CPU clock, with no sandbox or encoding."""
    (requests, to_child), (replies, to_parent) = os.pipe(), os.pipe()
    read, write = os.read, os.write
    if (child := os.fork()) == 0:
        os.close(to_child)
        while read(requests, 1):
            write(to_parent, b"1")
        os._exit(0)
    poller, clock = select.poll(), (~child << 3) | 2
    poller.register(replies, select.POLLIN)
    for _ in range(_ROUND_TRIPS):
        write(to_child, b"?")
        poller.poll(1000)
        read(replies, 1)
        time.clock_gettime(clock)
    for descriptor in (requests, to_child, replies, to_parent):
        os.close(descriptor)
    os.waitpid(child, 0)
    return _ROUND_TRIPS


def rate_of_play(game: str, bot: str, deals: int) -> Callable[[], float]:
    return partial(per_cpu_second, partial(play, game, bot, deals))


def seconds_to_play(game: str, deals: int) -> float:
    started = time.perf_counter()
    play(game, "house:greedy", deals)
    return time.perf_counter() - started


def measure_rummy(rounds: int, with_peers: bool) -> None:
    others = {"the bare round trip": partial(per_cpu_second, bare_round_trips)}
    if with_peers:
        peers.install()
        others |= {title: partial(peers.peer_rate, name) for title, name in _PEERS.items()}
    rates = alternate({"ours": rate_of_play("rummy", str(TRIVIAL_BOT), 200), **others}, rounds)
    report("sandboxed rummy decisions a second, trivial bots", rates["ours"])
    for name in others:
        report(f"  {name}", rates[name])
        report_ratio("    ours over that", rates["ours"], rates[name])


def measure_games(rounds: int) -> None:
    plays = {game: rate_of_play(game, "house:greedy", 100) for game in NAMES}
    for game, rates in alternate(plays, rounds).items():
        report(f"sandboxed {game} decisions a second, house:greedy", rates)


def measure_spreading(rounds: int) -> None:
    cores = os.sched_getaffinity(0)

    def rate_on(allowed: set[int]) -> float:
        os.sched_setaffinity(0, allowed)
        started = time.perf_counter()
        return play("rummy", TRIVIAL_BOT, 400 * len(cores)) / (time.perf_counter() - started)

    ways = {"one": partial(rate_on, {max(cores)}), "all": partial(rate_on, cores)}
    rates = alternate(ways, rounds)
    report_ratio(
        f"a long match on {len(cores)} cores over one, by the clock", rates["all"], rates["one"]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--no-peers", action="store_true")
    arguments = parser.parse_args()
    starts = [seconds_to_play("rummy", 1) for _ in range(2 * arguments.rounds + 1)]
    report("seconds from `cardhall play` to the result of one deal", starts, ".2f")
    measure_spreading(arguments.rounds)
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    measure_rummy(arguments.rounds, not arguments.no_peers)
    measure_games(arguments.rounds)


if __name__ == "__main__":
    main()
