"""python -m bench.wasm [--rounds 5]. It needs clang with its WASI libraries."""

import argparse
import os
import resource
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from bench.measuring import TRIVIAL_BOT, alternate, report, report_ratio
from referee.bots.limits import Limits
from referee.bots.log import Log
from referee.bots.program import Program
from referee.games import get_game
from referee.match import Match
from referee.player import Sitting
from worker.runtimes.registry import read_program, seat_bot, starter
from worker.seats.fork_servers import ForkServers
from worker.seats.matches import play_sandboxed

_HERE = Path(__file__).parent
_GAME = get_game("rummy")
_LIMITS = Limits(game_seconds=1000)
_QUESTIONS = 5
_SAME_WORK = b"from referee.search import legal_moves\ndef act(view): return legal_moves(view)[0]"


def native_rate(program: Path) -> float:
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    subprocess.run([program], input=b"\n" * _QUESTIONS, stdout=subprocess.DEVNULL, check=True)
    return _QUESTIONS / (used() - before)


def sandboxed_rate(program: Program, fork_servers: ForkServers) -> float:
    player = seat_bot(_GAME, program, Log(), fork_servers, _LIMITS)
    sitting, state = Sitting(0, 0, 0, "bench"), _GAME.start("bench", 2, _GAME.read_options({}))
    player.start(sitting)
    player.begin_game(sitting, state)
    for _ in range(_QUESTIONS):
        player.move(state)
    player.close()
    return _QUESTIONS / player.cpu_seconds


def decision_rate(program: Program, fork_servers: ForkServers) -> float:
    """For each second of CPU in the referee and the bots together."""
    players = [seat_bot(_GAME, program, Log(), fork_servers, _LIMITS) for _ in range(2)]
    before = time.process_time()
    results = play_sandboxed(Match(_GAME, 2, "bench", 40), players)
    assert not results.fouls
    seconds = time.process_time() - before + sum(player.cpu_seconds for player in players)
    return sum(player.decisions for player in players) / seconds


def milliseconds_to_ready(program: Program, fork_servers: ForkServers) -> float:
    began = time.perf_counter()
    player = seat_bot(_GAME, program, Log(), fork_servers, _LIMITS)
    player.start(Sitting(0, 0, 0, "bench"))
    taken = time.perf_counter() - began
    player.close()
    return 1000 * taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as scratch, ForkServers([_GAME.name]) as servers:
        native, source = Path(scratch, "native"), Path(scratch, "bot.cpp")
        subprocess.run(["clang++", "-O2", _HERE / "playouts.cpp", "-o", native], check=True)
        source.write_bytes(starter(_GAME, source.name))
        paths = (_HERE / "playouts.cpp", _HERE / "trivial.c", source, TRIVIAL_BOT)
        playouts, trivial, cpp_starter, python = (read_program(path, _LIMITS) for path in paths)
        for program in (playouts, trivial, cpp_starter, python):
            seat_bot(_GAME, program, Log(), servers, _LIMITS).check_loads()

        ways = {"native": partial(native_rate, native)}
        rates = alternate(ways | {"wasm": partial(sandboxed_rate, playouts, servers)}, rounds)
        report_ratio("play-outs with fuel, over native", rates["wasm"], rates["native"])

        bots = {"module": trivial, "callbacks": python, "act": Program({"bot.py": _SAME_WORK})}
        rates = alternate({n: partial(decision_rate, b, servers) for n, b in bots.items()}, rounds)
        report("rummy decisions a second, trivial modules", rates["module"])
        report_ratio(
            "  over trivial Python bots, which get no view", rates["module"], rates["callbacks"]
        )
        report_ratio(
            "  over Python bots that take the first legal move", rates["module"], rates["act"]
        )

        times = [milliseconds_to_ready(cpp_starter, servers) for _ in range(4 * rounds + 1)]
        report("ms from asking for the compiled C++ starter to its being ready", times, ".1f")


if __name__ == "__main__":
    main()
