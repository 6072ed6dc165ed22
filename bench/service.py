"""The service: time to a first rating, idle memory, stored bytes, and its rate of play.

python -m bench.service [--rounds 5]
"""

import argparse
import os
import re
import signal
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import psutil
import requests

from bench.measuring import (
    COMMAND,
    TRIVIAL_BOT,
    alternate,
    per_cpu_second,
    play,
    report,
    report_ratio,
)
from referee.games import get_game
from worker.runtimes.registry import starter

_GOOD_ENOUGH_WIDTH = 100
_IDLE_SECONDS = 10
_MATCHES, _DEALS = 12, 100


class Service:
    def __init__(self, api: str, process: psutil.Process, data: Path) -> None:
        self.api, self.process, self.data = api, process, data
        account = {"name": "bench", "password": "bench bench"}
        token = requests.post(f"{api}/users", json=account).json()["token"]
        self._headers = {"Authorization": f"Bearer {token}"}

    def get(self, path: str) -> Any:
        return requests.get(self.api + path).json()

    def post(self, path: str, **terms: Any) -> int:
        answer = requests.post(self.api + path, headers=self._headers, **terms)
        answer.raise_for_status()
        return int(answer.json()["id"])

    def upload(self, name: str, source: bytes) -> int:
        return self.post("/bots", data={"game": "rummy", "name": name}, files={"file": source})

    def challenge(self, bot: int, deals: int, rival: int | None = None) -> int:
        terms = {"game": "rummy", "bots": [bot, rival or bot], "deals": deals}
        return self.post("/matches", json=terms)

    def finished(self, match: int) -> Any:
        """Asks seldom, since the site's answers take time from the workers."""
        while (found := self.get(f"/matches/{match}"))["status"] != "finished":
            time.sleep(2)
        return found

    def query(self, statement: str) -> Any:
        with closing(sqlite3.connect(self.data / "cardhall.db")) as database:
            return database.execute(statement).fetchone()[0]

    def wait_for_rest(self) -> None:
        while True:
            newest = self.get("/matches?per_page=20")["items"]
            time.sleep(2)
            done = all(match["status"] == "finished" for match in newest)
            if done and newest == self.get("/matches?per_page=20")["items"]:
                return

    def family(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]

    def cpu_seconds(self) -> float:
        """Of all its processes, and of those that they have reaped. Call it only at rest."""
        return float(sum(sum(process.cpu_times()[:4]) for process in self.family()))


@contextmanager
def running_service(workers: int, **settings: str) -> Iterator[Service]:
    with tempfile.TemporaryDirectory() as data:
        command = [*COMMAND, "serve", "--data", data, "--port", "0", "--workers", str(workers)]
        streams: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, env=os.environ | settings, **streams) as process:
            try:
                assert process.stdout is not None
                address = re.findall(r"http://[\d.]+:\d+", process.stdout.readline().decode())[0]
                yield Service(f"{address}/api/v1", psutil.Process(process.pid), Path(data))
            finally:
                process.send_signal(signal.SIGTERM)


def wait_until(condition: Callable[[], object], pause: float = 0.05) -> None:
    while not condition():
        time.sleep(pause)


def seconds_to_a_rating() -> float:
    with running_service(2) as service:
        started = time.monotonic()
        bot = service.upload("starter", starter(get_game("rummy"), "bot.py"))

        def is_narrow() -> bool:
            rating = service.get(f"/bots/{bot}")["rating"]
            return bool(rating and rating["high"] - rating["low"] <= _GOOD_ENOUGH_WIDTH)

        wait_until(is_narrow)
        return time.monotonic() - started


def measure_at_rest() -> None:
    with running_service(2) as service:
        source = starter(get_game("rummy"), "bot.py")
        # With NumPy the workers keep a second fork server, so this is the larger idle size.
        for name, ending in (("plain", b""), ("with numpy", b"import numpy\n")):
            service.upload(name, source + ending)
        service.wait_for_rest()
        before = service.cpu_seconds()
        time.sleep(_IDLE_SECONDS)
        report("idle, part of one core", [(service.cpu_seconds() - before) / _IDLE_SECONDS], ".1%")
        size = sum(process.memory_full_info().pss for process in service.family())
        report("idle with two workers, MB of proportional set size", [size / 1e6])

        entries = service.get("/games/rummy/leaderboard")["entries"]
        ids = {entry["name"]: entry["bot_id"] for entry in entries}
        in_use = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        # Against its own copy a bot plays both rotations alike, which compresses unusually well.
        for rival in ("house:greedy", "house:expert"):
            before = service.query(in_use)
            matches = [service.challenge(ids["house:greedy"], 200, ids[rival]) for _ in range(20)]
            for match in matches:
                service.finished(match)
            growth = service.query(in_use) - before
            report(f"stored bytes for a game of greedy against {rival}", [growth / (20 * 200 * 2)])


def rate_of_separate_plays(count: int) -> float:
    """They share nothing, so this shows how much the machine itself gains from a second core."""
    started = time.monotonic()
    with ThreadPoolExecutor(count) as pool:
        decisions = sum(pool.map(lambda _: play("rummy", TRIVIAL_BOT, 200), range(count)))
    return decisions / (time.monotonic() - started)


def measure_rates(rounds: int) -> None:
    early_rest = {"CARDHALL_REST_DEALS": "1"}
    with running_service(1, **early_rest) as one, running_service(2, **early_rest) as two:
        bots = {each: each.upload("trivial", TRIVIAL_BOT.read_bytes()) for each in (one, two)}
        for service in bots:
            service.wait_for_rest()
        by_cpu: list[float] = []

        def by_clock(service: Service) -> float:
            started, cpu = time.time(), service.cpu_seconds()
            matches = [service.challenge(bots[service], _DEALS) for _ in range(_MATCHES)]
            decisions = sum(service.finished(match)["decisions"] for match in matches)
            if service is one:
                by_cpu.append(decisions / (service.cpu_seconds() - cpu))
            return float(
                decisions / (service.query("SELECT max(finished_at) FROM matches") - started)
            )

        local = partial(per_cpu_second, partial(play, "rummy", TRIVIAL_BOT, 200))
        ways = {"local": local, "one": partial(by_clock, one), "two": partial(by_clock, two)}
        for count in (1, 2):
            ways[f"{count} at once"] = partial(rate_of_separate_plays, count)
        rates = alternate(ways, rounds)
    report_ratio("one worker over local play, by CPU", by_cpu, rates["local"])
    report_ratio("one worker by the clock, over local play by CPU", rates["one"], rates["local"])
    report_ratio("two workers over one, by the clock", rates["two"], rates["one"])
    report_ratio("  two separate local plays over one", rates["2 at once"], rates["1 at once"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    times = [seconds_to_a_rating() for _ in range(rounds)]
    report("seconds from an upload to ±50 Elo, on a new server", times, ".1f")
    measure_rates(rounds)
    measure_at_rest()


if __name__ == "__main__":
    main()
