"""Sandboxed decisions a second on one core, beside the bare round trip of the same run.

python -m bench.speed [--rounds 5]

Rates are per second of CPU, every process counted, `cardhall play`'s own start included.
"""

import argparse
import json
import os
import resource
import select
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from referee.games import NAMES, get_game

TRIVIAL_BOT = """
def phase0(you, round, hand, exposed):
    return 1

def phase1(you, round, hand):
    return hand[0]
"""
_ROUND_TRIPS = 200_000
_DECISIONS = 150_000


def cpu_seconds() -> float:
    """Of this process and all its descendants that have ended."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def rate(work: Callable[[], int]) -> float:
    started = cpu_seconds()
    return work() / (cpu_seconds() - started)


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


def decisions(game: str, bot: str, deals: int, *flags: str) -> int:
    bots = [bot] * get_game(game).ladder_bots
    terms = ["--deals", str(deals), "--seed", "speed", "--json", *flags]
    command = [sys.executable, "-m", "cli", "play", game, *bots, *terms]
    return int(json.loads(subprocess.check_output(command))["decisions"])


def report(name: str, work: Callable[[], int], rounds: int) -> None:
    pairs = [(rate(work), rate(bare_round_trips)) for _ in range(rounds)]
    ours, bare = map(statistics.median, zip(*pairs, strict=True))
    ratios = sorted(mine / floor for mine, floor in pairs)
    print(
        f"{name:34}{ours:9,.0f} a second; bare {bare:,.0f}; ratio "
        f"{statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--games", nargs="*", choices=NAMES, default=NAMES)
    arguments = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as folder:
        (bot := Path(folder, "trivial.py")).write_text(TRIVIAL_BOT)
        work = partial(decisions, "rummy", str(bot), 200)
        report("rummy, trivial bots, sandboxed", work, arguments.rounds)
    for game in arguments.games:
        deals = max(1, _DECISIONS * 5 // decisions(game, "house:random", 5))
        for mode, flags in (("sandboxed", ()), ("in-process", ("--trusted",))):
            work = partial(decisions, game, "house:random", deals, *flags)
            report(f"{game}, house:random, {mode}", work, arguments.rounds)


if __name__ == "__main__":
    main()
