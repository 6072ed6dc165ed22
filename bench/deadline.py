"""A deadline night: a class uploads within a minute, behind a long queue of one-deal matches.

python -m bench.deadline [--uploads 200] [--matches 10000] [--seconds 300]
"""

import argparse
import os
import statistics
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import requests
from sqlalchemy import func, select

from bench.service import Service, running_service
from ladder.bots.models import CHECKING, Bot
from ladder.matches.matches import queue_match
from ladder.matches.models import FINISHED, StoredMatch
from ladder.settings import load_settings
from ladder.storage.database import Database
from referee.games import get_game
from referee.match import Match
from worker.runtimes.registry import starter

_RUSH_SECONDS = 60
_SAMPLES = 5


class Night:
    def __init__(self, service: Service, database: Database) -> None:
        self.service, self.database = service, database
        self.answers: list[int] = []
        self.sent: dict[int, float] = {}
        self.waits: dict[int, float] = {}

    def sign_up(self, number: int) -> str:
        account = {"name": f"student{number}", "password": "bench bench"}
        answer = requests.post(f"{self.service.api}/users", json=account)
        self.answers.append(answer.status_code)
        return str(answer.json()["token"])

    def queue(self, matches: int) -> None:
        """Straight into the database, since one user may not ask for so many."""
        with self.database.write() as session:
            for number in range(matches):
                match = Match(get_game("rummy"), 2, str(number), 1)
                queue_match(session, match, [1, 2], rated=False)

    def upload(self, token: str, due: float) -> None:
        time.sleep(max(due - time.monotonic(), 0))
        started = time.monotonic()
        answer = requests.post(
            f"{self.service.api}/bots",
            {"game": "rummy"},
            headers={"Authorization": f"Bearer {token}"},
            files={"file": ("bot.py", starter(get_game("rummy"), "bot.py"))},
        )
        self.answers.append(answer.status_code)
        if answer.ok:
            self.sent[answer.json()["id"]] = started

    def note_verdicts(self) -> None:
        with self.database.read() as session:
            judged = set(session.scalars(select(Bot.id).where(Bot.status != CHECKING)))
        for bot in judged & (set(self.sent) - set(self.waits)):
            self.waits[bot] = time.monotonic() - self.sent[bot]

    def played(self) -> int:
        done = select(func.count()).where(StoredMatch.status == FINISHED, ~StoredMatch.rated)
        with self.database.read() as session:
            return session.scalars(done).one()

    def statuses(self) -> str:
        with self.database.read() as session:
            bots = Counter(session.scalars(select(Bot.status).where(Bot.id.in_(self.sent))))
            matches = Counter(session.scalars(select(StoredMatch.status)))
        return f"uploads {dict(bots)}; matches {dict(matches)}"


def rush(night: Night, tokens: list[str], until: float) -> None:
    started, before = time.monotonic(), night.service.cpu_seconds()
    with ThreadPoolExecutor(32) as pool:
        sending = [
            pool.submit(night.upload, token, started + _RUSH_SECONDS * number / len(tokens))
            for number, token in enumerate(tokens)
        ]
        while time.monotonic() < until and (
            not all(upload.done() for upload in sending) or len(night.waits) < len(night.sent)
        ):
            night.note_verdicts()
            time.sleep(0.2)
        for upload in sending:
            upload.result()
    waits = sorted(night.waits.values())
    print(f"answers to sign-ups and uploads: {dict(Counter(night.answers))}")
    print(f"verdicts: {len(waits)}; within 15 s: {sum(w <= 15 for w in waits) / len(tokens):.1%}")
    middle, late = statistics.median(waits), statistics.quantiles(waits, n=20)[-1]
    print(f"wait for a verdict: median {middle:.1f} s, 95% within {late:.1f} s")
    used, took = night.service.cpu_seconds() - before, time.monotonic() - started
    print(f"the service had {used:.0f} s of CPU in {took:.0f} s, and played {night.played():,}")


def drain(night: Night, matches: int, until: float) -> None:
    worker = next(p for p in night.service.family() if p.name() == "cardhall-worker")
    first, before, mark = night.played(), night.service.cpu_seconds(), 0
    while True:
        played = night.played()
        ended = played == matches or time.monotonic() > until
        if played >= mark or ended:
            print(f"after {played:,} matches: {_footprint(worker)}", flush=True)
            mark = played + matches // _SAMPLES
        if ended:
            break
        time.sleep(1)
    used = night.service.cpu_seconds() - before
    print(f"CPU a queued match, rated play included: {used / max(played - first, 1) * 1000:.0f} ms")


def _footprint(worker: psutil.Process) -> str:
    files = []
    for _ in range(20):  # Each bot in play holds a few pipes.
        files.append(worker.num_fds())
        time.sleep(0.01)
    memory = worker.memory_info().rss / 1e6
    return f"a worker has {memory:.1f} MB resident and {min(files)} to {max(files)} open files"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"uploads": 200, "matches": 10_000, "seconds": 300, "workers": 2}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    given = parser.parse_args()
    with (
        running_service(given.workers, CARDHALL_REST_DEALS="2") as service,
        closing(Database(load_settings(data=service.data))) as database,
    ):
        night, started = Night(service, database), time.monotonic()
        with ThreadPoolExecutor(4) as pool:
            tokens = list(pool.map(night.sign_up, range(given.uploads)))
        print(f"{len(tokens)} sign-ups from one address: {time.monotonic() - started:.0f} s")
        night.queue(given.matches)
        until = time.monotonic() + given.seconds
        if tokens:
            rush(night, tokens, until)
        drain(night, given.matches, until)
        print(f"{night.statuses()}; load average {os.getloadavg()[1]:.1f}")


if __name__ == "__main__":
    main()
