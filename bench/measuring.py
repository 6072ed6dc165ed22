"""What the benchmarks share: alternating runs, their summary, and the command to measure."""

import json
import resource
import statistics
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from referee.games import get_game

COMMAND = [sys.executable, "-m", "cardhall"]
TRIVIAL_BOT = Path(__file__).with_name("trivial_bot.py")


def alternate(measures: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, list[float]]:
    """Take turns, so that a change in the machine's speed falls on all alike."""
    taken = [{name: measure() for name, measure in measures.items()} for _ in range(rounds)]
    return {name: [values[name] for values in taken] for name in measures}


def report(name: str, values: Sequence[float], shown: str = ",.0f") -> None:
    low, middle, high = (format(f(values), shown) for f in (min, statistics.median, max))
    print(f"{name:58}{middle:>9}  ({low} to {high})", flush=True)


def report_ratio(name: str, over: Sequence[float], under: Sequence[float]) -> None:
    report(name, [a / b for a, b in zip(over, under, strict=True)], ".2f")


def cpu_seconds() -> float:
    """Of this process and all its descendants that have ended."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def per_cpu_second(work: Callable[[], int]) -> float:
    started = cpu_seconds()
    return work() / (cpu_seconds() - started)


def play_command(game: str, bot: str | Path, deals: int, *flags: str) -> list[str]:
    """A `cardhall play` between copies of a bot."""
    bots = [str(bot)] * get_game(game).ladder_bots
    terms = ["--deals", str(deals), "--seed", "speed", "--json", *flags]
    return [*COMMAND, "play", game, *bots, *terms]


def decisions_in(output: bytes) -> int:
    played = json.loads(output)
    assert not any(each["fouls"] for each in played["bots"]), "a foul spoils the measurement"
    return int(played["decisions"])


def play(game: str, bot: str | Path, deals: int, *flags: str) -> int:
    return decisions_in(subprocess.check_output(play_command(game, bot, deals, *flags)))
