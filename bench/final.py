"""A real final on a new service with two workers: its time, and the projection for 200 entrants.

python -m bench.final [--entrants 50] [--deals 10]
"""

import argparse
import subprocess
import tempfile
import time
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from math import comb
from typing import Any

import psutil
import requests

from bench.measuring import COMMAND, cpu_seconds
from bench.service import Service, running_service, wait_until
from ladder.accounts import accounts
from ladder.contests import contests
from ladder.settings import Settings, load_settings
from ladder.storage.database import Database, now
from referee.bots.program import house_program
from referee.games import get_game

_LAPSES = """
import random as _random
_careful = phase1

def phase1(you, round, hand):
    return _random.choice(hand) if _random.random() < {share} else _careful(you, round, hand)
"""


def enter_everyone(database: Database, settings: Settings, entrants: int, deals: int) -> None:
    """Each entry is rummy's house:greedy, with a share of its discards left to chance."""
    users = [accounts.sign_up(database, f"entrant{n}", "bench bench") for n in range(entrants)]
    organiser = accounts.set_role(database, users[0].name, accounts.ORGANISER, held=True)
    (greedy,) = house_program(get_game("rummy"), "greedy").files.values()
    deadline = (datetime.now(UTC) + timedelta(hours=1)).isoformat()
    terms: dict[str, Any] = {"invite_only": False, "seats": None, "options": {}, "limits": {}}
    with database.write() as session:
        contest = contests.create_contest(
            session,
            settings,
            organiser,
            name="Bench",
            game="rummy",
            deadline=deadline,
            deals=deals,
            **terms,
        )
        for number, user in enumerate(users):
            source = greedy + _LAPSES.format(share=number / entrants / 4).encode()
            contests.join(session, contest.id, user, "")
            contests.enter(session, contest.id, user, "bot.py", source)
        contest.deadline = now(session)


def service_cpu(service: Service) -> float:
    """Bots come and go while the final runs, and one that ends mid-count spoils it."""
    while True:
        with suppress(psutil.NoSuchProcess):
            return service.cpu_seconds()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entrants", type=int, default=50)
    parser.add_argument("--deals", type=int, default=10)
    arguments = parser.parse_args()
    with running_service(workers=2) as service, tempfile.NamedTemporaryFile() as bundle:
        settings = load_settings(data=service.data)
        with closing(Database(settings)) as database:
            enter_everyone(database, settings, arguments.entrants, arguments.deals)
        wait_until(lambda: service.get("/contests/1")["status"] != "closed", 0.2)
        started, cpu = time.monotonic(), service_cpu(service)
        wait_until(lambda: service.get("/contests/1")["status"] != "running", 1)
        seconds, cpu = time.monotonic() - started, service_cpu(service) - cpu
        contest = service.get("/contests/1")
        matches, games = contest["final"]["finished"], contest["final"]["games"]
        print(f"{contest['status']}: {matches:,} matches, {games:,} games")
        size = bundle.write(requests.get(f"{service.api}/contests/1/bundle").content)
        bundle.flush()
        before, audit = cpu_seconds(), [*COMMAND, "audit", bundle.name]
        subprocess.run([*audit, "--commitment", contest["commitment"]], check=True)
        audited = cpu_seconds() - before
    for name, scale in (("measured", 1), ("projected for 200", comb(200, 2) / matches)):
        print(
            f"{name}: {scale * seconds:,.0f} s, {scale * cpu:,.0f} s of CPU, a bundle of "
            f"{scale * size / 1e6:,.1f} MB, audited in {scale * audited:,.0f} s of CPU"
        )


if __name__ == "__main__":
    main()
