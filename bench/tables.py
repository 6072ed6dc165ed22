"""How long moves take to reach the other players, with many tables in play.

python -m bench.tables [--tables 200] [--seconds 20] [--postgresql] [--busy-ladder]

Each table is seven-card rummy for a host, a guest and house:greedy. A person thinks for 1 to 5 s
before each draw and each discard. They follow the table as the page does: by its events, with a
request for each new revision and after 15 s without one.
"""

import argparse
import asyncio
import json
import os
import random
import re
import statistics
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import psutil
import requests

from bench.databases import add_database_option, database_url
from bench.service import Service, running_service
from referee.games import get_game
from worker.runtimes.registry import starter

_THINKING_SECONDS = (1, 5)
_FULL_FETCH_SECONDS = 15
_WARM_UP_SECONDS = 15
_STEPS_A_ROUND = 6
_NEVER_RESTING = {"CARDHALL_REST_DEALS": "1000000000", "CARDHALL_REST_WIDTH": "0.001"}


@dataclass
class Table:
    id: int
    sent: dict[int, float] = field(default_factory=dict)
    """When the move that led to each step was sent."""
    relayed: list[float] = field(default_factory=list)
    answered: list[float] = field(default_factory=list)


class Person:
    def __init__(self, api: str, headers: str, table: Table) -> None:
        self._address, self._headers, self._table = urlsplit(api), headers, table
        self._news, self._announced = asyncio.Event(), ""

    async def _connect(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        return await asyncio.open_connection(self._address.hostname, self._address.port)

    async def _call(self, path: str, body: object = None) -> Any:
        method, data = ("POST", json.dumps(body)) if body else ("GET", "")
        self._writer.write(
            f"{method} {self._address.path}/tables/{self._table.id}{path} HTTP/1.1\r\n"
            f"Host: bench\r\n{self._headers}"
            f"Content-Type: application/json\r\nContent-Length: {len(data)}\r\n\r\n{data}".encode()
        )
        head = (await self._reader.readuntil(b"\r\n\r\n")).lower()
        content = await self._reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
        assert head.split()[1] == b"200", content
        return json.loads(content)

    async def _listen(self, path: str) -> None:
        reader, writer = await self._connect()
        writer.write(f"GET {path} HTTP/1.1\r\nHost: bench\r\n\r\n".encode())
        try:
            async for line in reader:
                if line.startswith(b"data: "):
                    self._announced = line[6:].strip().decode()
                    self._news.set()
        finally:
            writer.close()

    async def play(self) -> None:
        await asyncio.sleep(random.uniform(0, _THINKING_SECONDS[1]))
        self._reader, self._writer = await self._connect()
        seen = await self._call("")
        listening = asyncio.create_task(self._listen(seen["events"]))
        whole_at = time.monotonic() + _FULL_FETCH_SECONDS
        try:
            while not seen["finished"]:
                if seen["ask"]:
                    await asyncio.sleep(random.uniform(*_THINKING_SECONDS))
                    seen = await self._move(seen)
                    continue
                with suppress(TimeoutError):
                    async with asyncio.timeout(whole_at - time.monotonic()):
                        await self._news.wait()
                self._news.clear()
                if self._announced != seen["revision"] or time.monotonic() >= whole_at:
                    whole_at = time.monotonic() + _FULL_FETCH_SECONDS
                    seen = await self._look(seen)
        finally:
            listening.cancel()
            self._writer.close()

    async def _move(self, seen: Any) -> Any:
        move = 1 if seen["ask"] == "phase0" else seen["view"]["hand"][0]
        self._table.sent[seen["step"] + 1] = time.monotonic()
        terms = {"protocol": seen["protocol"], "step": seen["step"], "move": move}
        return await self._call("/moves", terms)

    async def _look(self, seen: Any) -> Any:
        fresh, table = await self._call(f"?since={seen['step']}"), self._table
        for reached in range(seen["step"] + 1, fresh["step"] + 1):
            if reached in table.sent:
                table.relayed.append(time.monotonic() - table.sent[reached])
            elif reached % _STEPS_A_ROUND == 0:
                table.answered.append(time.monotonic() - table.sent[reached - 2])
        return fresh


def _report(name: str, seconds: list[float]) -> None:
    if len(seconds) < 2:
        raise SystemExit(f"{name}: too few to measure; give more --seconds")
    cuts = statistics.quantiles(seconds, n=20)
    print(
        f"{name}: median {cuts[9] * 1000:.0f} ms, 95% {cuts[18] * 1000:.0f} ms, of {len(seconds)}"
    )


def _cpu_seconds(service: Service) -> dict[str, float]:
    """By part. The bots and their fork servers count with the worker that started them."""
    used = Counter[Any]()
    for part in service.process.children():
        for process in (part, *part.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                used[part.name().removeprefix("cardhall-")] += sum(process.cpu_times()[:4])
    return dict(used)


class Browser:
    def __init__(self, service: Service) -> None:
        self._site, self._session = service.api.removesuffix("/api/v1"), requests.Session()
        page = self._session.get(f"{self._site}/login").text
        self._token = re.findall(r'name="csrf_token" value="(.+?)"', page)[0]

    def submit(self, path: str, **form: object) -> str:
        fields = {"csrf_token": self._token, **form}
        answer = self._session.post(self._site + path, fields, allow_redirects=False)
        assert answer.status_code == 303, answer.text
        return str(answer.headers["Location"])

    def headers(self) -> str:
        cookies = "; ".join(f"{name}={value}" for name, value in self._session.cookies.items())
        agent = str(self._session.headers["User-Agent"])
        return f"User-Agent: {agent}\r\nCookie: {cookies}\r\nX-CSRFToken: {self._token}\r\n"


def _open_tables(service: Service, count: int) -> tuple[list[Table], list[Person]]:
    host, guest, tables = Browser(service), Browser(service), []
    host.submit("/login", name="bench", password="bench bench")
    for _ in range(count):
        path = host.submit("/tables", game="rummy", seat=["open", "house:greedy"], listed="on")
        guest.submit(f"{path}/join", name="guest")
        tables.append(Table(int(path.rpartition("/")[2])))
    people = [Person(service.api, who.headers(), t) for t in tables for who in (host, guest)]
    return tables, people


async def _measure(service: Service, count: int, seconds: float) -> None:
    tables, people = _open_tables(service, count)
    async with asyncio.TaskGroup() as group:
        playing = [group.create_task(person.play()) for person in people]
        await asyncio.sleep(_WARM_UP_SECONDS)
        before = _cpu_seconds(service)
        for table in tables:
            table.relayed, table.answered = [], []
        await asyncio.sleep(seconds)
        for task in playing:
            task.cancel()
    shares = {part: (used - before[part]) / seconds for part, used in _cpu_seconds(service).items()}
    relayed = [s for t in tables for s in t.relayed]
    _report("a move reaches the other person", relayed)
    _report("the bot's answer reaches a person", [s for t in tables for s in t.answered])
    print("of one core:", ", ".join(f"{part} {share:.0%}" for part, share in shares.items()))
    for_a_move = sum(shares.values()) * seconds / len(relayed)
    print(f"CPU for each person's move: {1000 * for_a_move:.1f} ms")
    (worker,) = (process for process in service.family() if process.name() == "cardhall-tables")
    bots = [bot for fork_server in worker.children() for bot in fork_server.children()]
    held = sum(bot.memory_full_info().pss for bot in bots)
    print(f"loaded bots: {len(bots)}, in {held / 1e6:,.0f} MB")
    print(f"load average: {os.getloadavg()[0]:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=20)
    add_database_option(parser)
    parser.add_argument("--busy-ladder", action="store_true", help="rated matches fill both cores")
    given = parser.parse_args()
    settings = {"CARDHALL_OPEN_TABLES": str(given.tables)}
    settings |= _NEVER_RESTING if given.busy_ladder else {"CARDHALL_REST_DEALS": "1"}
    with (
        database_url(given) as url,
        running_service(2, CARDHALL_DATABASE_URL=url, **settings) as service,
    ):
        if given.busy_ladder:
            service.upload("starter", starter(get_game("rummy"), "bot.py"))
        asyncio.run(_measure(service, given.tables, given.seconds))


if __name__ == "__main__":
    main()
