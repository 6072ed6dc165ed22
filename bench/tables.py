"""How long moves take to reach the other players, with many tables in play and a busy ladder.

python -m bench.tables [--tables 50] [--seconds 60]

Each table is seven-card rummy for two people and house:greedy. The people ask as the page does.
"""

import argparse
import json
import os
import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

import psutil
import requests

from bench.service import running_service

_WAITING_SECONDS = 0.3
_THINKING_SECONDS = (1, 5)
_STEPS_A_ROUND = 6
_NEVER_RESTING = {"CARDHALL_REST_DEALS": "1000000000", "CARDHALL_REST_WIDTH": "0.001"}


@dataclass
class Table:
    id: int
    sent: dict[int, float] = field(default_factory=dict)
    """When the move that led to each step was sent."""
    relayed: list[float] = field(default_factory=list)
    answered: list[float] = field(default_factory=list)


def sit(api: str, token: str, table: Table, until: float) -> None:
    address = urlsplit(api)
    server = HTTPConnection(address.netloc)
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def call(path: str, body: object = None) -> Any:
        method, data = ("POST", json.dumps(body)) if body else ("GET", None)
        server.request(method, f"{address.path}/tables/{table.id}{path}", data, headers)
        answer = server.getresponse()
        content = answer.read()
        assert answer.status in (200, 204), content
        return json.loads(content) if content else None

    seen = call("")
    while time.monotonic() < until and not seen["finished"]:
        step = seen["step"]
        if seen["ask"]:
            server.close()  # The server would drop it while the person thinks.
            time.sleep(random.uniform(*_THINKING_SECONDS))
            move = 1 if seen["ask"] == "phase0" else seen["view"]["hand"][0]
            table.sent[step + 1] = time.monotonic()
            seen = call("/moves", {"protocol": seen["protocol"], "step": step, "move": move})
            continue
        time.sleep(_WAITING_SECONDS)
        seen = call(f"?since={step}&after={seen['revision']}") or seen
        for reached in range(step + 1, seen["step"] + 1):
            if reached in table.sent:
                table.relayed.append(time.monotonic() - table.sent[reached])
            elif reached % _STEPS_A_ROUND == 0:
                table.answered.append(time.monotonic() - table.sent[reached - 2])


def _report(name: str, seconds: list[float]) -> None:
    if len(seconds) < 2:
        raise SystemExit(f"{name}: too few to measure; give more --seconds")
    cuts = statistics.quantiles(seconds, n=20)
    print(
        f"{name}: median {cuts[9] * 1000:.0f} ms, 95% {cuts[18] * 1000:.0f} ms, of {len(seconds)}"
    )


def _cpu_seconds(processes: list[psutil.Process]) -> float:
    return float(sum(sum(process.cpu_times()[:2]) for process in processes))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=60)
    given = parser.parse_args()
    with running_service(2, CARDHALL_OPEN_TABLES=str(given.tables), **_NEVER_RESTING) as service:

        def post(path: str, body: Any, token: str = "") -> Any:
            headers = {"Authorization": f"Bearer {token}"} if token else {}
            answer = requests.post(service.api + path, json=body, headers=headers)
            answer.raise_for_status()
            return answer.json()

        def newest_match() -> int:
            return max((m["id"] for m in service.get("/matches?per_page=1")["items"]), default=0)

        tokens = [post("/users", {"name": n, "password": "bench bench"})["token"] for n in "ab"]
        terms, tables = {"game": "rummy", "seats": ["me", "open", "house:greedy"]}, []
        for _ in range(given.tables):
            opened = post("/tables", terms, tokens[0])
            post(f"/tables/{opened['id']}/join", {"invitation": opened["invitation"]}, tokens[1])
            tables.append(Table(opened["id"]))
        before, until = newest_match(), time.monotonic() + given.seconds
        site = [process for process in service.family() if process.name() == "cardhall-site"]
        cpu_before = _cpu_seconds(site)
        with ThreadPoolExecutor(2 * len(tables)) as pool:
            seats = [
                pool.submit(sit, service.api, t, each, until) for each in tables for t in tokens
            ]
            for seat in seats:
                seat.result()
        print(f"the site used {(_cpu_seconds(site) - cpu_before) / given.seconds:.0%} of one core")
        _report("a move reaches the other person", [s for t in tables for s in t.relayed])
        _report("the bot's answer reaches a person", [s for t in tables for s in t.answered])
        print(f"rated matches begun meanwhile: {newest_match() - before}")
        print(f"load average: {os.getloadavg()[0]:.1f}")
        time.sleep(2)
        (worker,) = (process for process in service.family() if process.name() == "cardhall-tables")
        held = sum(len(fork_server.children()) for fork_server in worker.children())
        print(f"bot processes held for {len(tables)} idle tables: {held}")


if __name__ == "__main__":
    main()
