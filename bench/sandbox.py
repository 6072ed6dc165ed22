"""How soon a sandboxed bot is ready, and what the added walls cost of the decision rate.

python -m bench.sandbox [--starts 200] [--rounds 21] [--deals 20]
"""

import argparse
import time
from statistics import median, quantiles

from referee.bots.limits import Limits
from referee.bots.log import Log
from referee.bots.program import Program, house_program
from referee.games import get_game
from referee.match import Match
from referee.player import Sitting
from sandbox.host.cores import one_core
from tests.guests import WithGuest
from worker.runtimes.python.servers import server_spec
from worker.runtimes.registry import seat_bot
from worker.seats.fork_servers import ForkServers
from worker.seats.matches import play_sandboxed

GAME = get_game("rummy")
BOT = house_program(GAME, "random")
"""It hardly thinks, so any cost of the walls shows in full."""


ALL_WALLS, NO_ADDED_WALLS = server_spec([]).guest, "bench.sandbox_guest"


def cpu_of(pid: int) -> float:
    return time.clock_gettime((~pid << 3) | 2)


def time_to_ready(fork_servers: ForkServers, program: Program, starts: int) -> str:
    """From asking a warm fork server for a bot until its module has run."""
    fork_server = fork_servers.get(server_spec([GAME.name], program.mentions_numpy))
    elapsed, cpu = [], []
    for _ in range(starts + 1):
        player = seat_bot(GAME, program, Log(), fork_servers, Limits())
        cpu_before, before = time.process_time() + cpu_of(fork_server.pid), time.perf_counter()
        player.start(Sitting(0, 0, 0, "bench"))
        elapsed.append(time.perf_counter() - before)
        ours = time.process_time() + cpu_of(fork_server.pid) - cpu_before
        cpu.append(ours + cpu_of(player._process.pid))
        player.close()
    # The first start waited for the fork server.
    return f"{1000 * median(elapsed[1:]):.1f} ms, with {1000 * median(cpu[1:]):.1f} ms of CPU"


def decision_rate(fork_servers: ForkServers, deals: int) -> float:
    """Decisions for each second of CPU in the host, the fork server and the bots together."""
    players = [seat_bot(GAME, BOT, Log(), fork_servers, Limits()) for _ in range(2)]
    fork_server = fork_servers.get(server_spec([GAME.name])).pid
    before = time.process_time() + cpu_of(fork_server)
    results = play_sandboxed(Match(GAME, 2, "bench", deals), players)
    cpu = time.process_time() + cpu_of(fork_server) - before + sum(p.cpu_seconds for p in players)
    if results.fouls:
        raise SystemExit(f"a foul spoils the measurement: {results.fouls[0].message}")
    return sum(player.decisions for player in players) / cpu


def report_cost_of_walls(rounds: int, deals: int) -> None:
    guests = [NO_ADDED_WALLS, ALL_WALLS]
    rates: dict[str, list[float]] = {guest: [] for guest in guests}
    for _ in range(rounds):
        guests.append(guests.pop(0))
        for guest in guests:
            # A new fork server each time, since where it lies in memory changes its speed.
            with WithGuest(GAME.name, guest) as fork_servers:
                decision_rate(fork_servers, 1)
                rates[guest].append(decision_rate(fork_servers, deals))
    bare, walled = rates[NO_ADDED_WALLS], rates[ALL_WALLS]
    low, middle, high = quantiles(1 - a / b for a, b in zip(walled, bare, strict=True))
    print(f"no added walls: {median(bare):,.0f} decisions a CPU-second")
    print(
        f"all added walls: {median(walled):,.0f}, a median cost of {middle:.1%} "
        f"(quartiles of {rounds} rounds: {low:.1%} to {high:.1%})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--starts", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=21)
    parser.add_argument("--deals", type=int, default=20)
    arguments = parser.parse_args()
    with_numpy = Program({"bot.py": b"import numpy\n" + BOT.files["random.py"]})
    with ForkServers([GAME.name]) as fork_servers, one_core():
        for name, program in (("Python", BOT), ("NumPy", with_numpy)):
            print(f"ready, {name}: {time_to_ready(fork_servers, program, arguments.starts)}")
    report_cost_of_walls(arguments.rounds, arguments.deals)


if __name__ == "__main__":
    main()
