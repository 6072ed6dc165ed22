"""A service with one worker: what a short match costs it, and what one user's load costs others.

python -m bench.fair_shares [--postgresql] [--only cost|load]
"""

import argparse
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any

import psutil

from bench.measuring import TRIVIAL_BOT
from tests.commands import PLAIN_BOT
from tests.servers import Service, postgres

_MATCHES = 40
_SLOW_BOT = f"""{PLAIN_BOT}
from referee import time_left

def think():
    while time_left() > 0.2:
        sum(range(100_000))
"""
# The first is quick in its check, which has few games. The second is slow there, and in loading.
_SLOW_IN_MATCHES = f"""{_SLOW_BOT}
games = []

def newgame(you, hand):
    games.append(hand)
    if len(games) > 20:
        think()
"""
_SLOW_IN_CHECKS = f"{_SLOW_BOT}\nthink()\n\ndef newgame(you, hand):\n    think()\n"


def seconds_until(condition: Callable[[], object], pause: float = 0.2) -> float:
    started = time.monotonic()
    while not condition():
        time.sleep(pause)
    return time.monotonic() - started


def cpu_by_part(*roots: int) -> Counter[str]:
    """A fork server's time includes that of the bots that it has reaped."""
    used: Counter[str] = Counter()
    for root in map(psutil.Process, roots):
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                name = process.name().removeprefix("cardhall-")
                name = "fork servers and bots" if name.startswith("python") else name
                used[name] += sum(process.cpu_times()[:4])
    return used


def wait_for_rest(service: Any) -> None:
    def is_resting() -> bool:
        time.sleep(1)
        return all(m["status"] == "finished" for m in service.public.get("/matches")["items"])

    seconds_until(is_resting)


def measure_cost(service: Any, roots: list[int]) -> None:
    user = service.user()
    bot = user.activate(TRIVIAL_BOT.read_bytes())
    user.ranked(bot)
    wait_for_rest(service)
    terms = {"game": "rummy", "bots": [bot["id"], 2], "deals": 10}
    user.finished(user.post("/matches", terms))
    before = cpu_by_part(*roots)
    *_, last = (user.post("/matches", terms) for _ in range(_MATCHES))
    seconds_until(lambda: user.get(f"/matches/{last['id']}")["status"] == "finished", pause=2)
    used = cpu_by_part(*roots) - before
    parts = ", ".join(f"{name} {1000 * cpu / _MATCHES:.1f}" for name, cpu in used.most_common())
    print(f"a ten-deal match, ms of CPU: {1000 * used.total() / _MATCHES:.0f} ({parts})")


def measure_load(service: Any) -> None:
    hog = service.user()
    slow = hog.activate(_SLOW_IN_MATCHES)["id"]
    terms = {"game": "rummy", "bots": [slow, slow], "deals": 10_000}
    match = hog.post("/matches", terms)["id"]
    seconds_until(lambda: hog.get(f"/matches/{match}")["status"] == "running")
    time.sleep(3)
    wait = time.monotonic()
    hog.post(f"/matches/{match}/cancel", expect=200)
    dropped = f"match {match}: the lease had lapsed or was cancelled"
    seconds_until(lambda: dropped in service.log.read_text(), pause=0.05)
    print(f"seconds from cancelling to a free worker: {time.monotonic() - wait:.1f}")

    for _ in range(10):
        hog.post("/matches", terms)
        hog.upload(_SLOW_IN_CHECKS)
    time.sleep(5)
    newcomer, started, before = service.user(), time.monotonic(), cpu_by_part(service.process.pid)
    bot = newcomer.activate(PLAIN_BOT)
    checked = time.monotonic() - started
    newcomer.ranked(bot)
    print(
        "behind ten slow challenges and ten slow uploads, a newcomer is checked in "
        f"{checked:.1f} s and rated in {time.monotonic() - started:.1f} s, in which the service "
        f"used {(cpu_by_part(service.process.pid) - before).total():.1f} s of CPU"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgresql", action="store_true")
    parser.add_argument("--only", choices=["cost", "load"])
    given = parser.parse_args()
    with ExitStack() as stack:
        server = stack.enter_context(postgres()) if given.postgresql else None
        url = server.new_database() if server else ""
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        service: Any = Service(folder, "--workers", "1", CARDHALL_DATABASE_URL=url)  # type: ignore[no-untyped-call]
        service.start()
        stack.callback(service.stop)
        if given.only != "load":
            measure_cost(service, [service.process.pid, *([server.process.pid] if server else [])])
        if given.only != "cost":
            measure_load(service)


if __name__ == "__main__":
    main()
