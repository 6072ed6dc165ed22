"""A real final on a new service with two workers: its time, and the projection for 200 entrants.

python -m bench.final [--entrants 50] [--deals 20]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from math import comb
from pathlib import Path
from typing import Any

import psutil
import requests

from bench.service import running_service, seconds_until
from ladder import accounts, contests
from ladder.database import Database, now
from ladder.settings import Settings, load_settings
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


def cpu_of(service: psutil.Process) -> float:
    """A bot's time joins its template's count of children when it ends."""
    total = 0.0
    for process in (service, *service.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entrants", type=int, default=50)
    parser.add_argument("--deals", type=int, default=20)
    arguments = parser.parse_args()
    with running_service() as (api, service), tempfile.NamedTemporaryFile() as bundle:
        command = service.cmdline()
        settings = load_settings(data=Path(command[command.index("--data") + 1]))
        with closing(Database(settings)) as database:
            enter_everyone(database, settings, arguments.entrants, arguments.deals)

        def has_status(*statuses: str) -> bool:
            time.sleep(0.5)
            return requests.get(f"{api}/contests/1").json()["status"] in statuses

        seconds_until(lambda: not has_status("closed"), 0)
        before = cpu_of(service)
        seconds = seconds_until(lambda: not has_status("running"), time.monotonic())
        cpu, contest = cpu_of(service) - before, requests.get(f"{api}/contests/1").json()
        matches, games = contest["final"]["finished"], contest["final"]["games"]
        print(f"{contest['status']}: {matches:,} matches, {games:,} games")
        size = bundle.write(requests.get(f"{api}/contests/1/bundle").content)
        bundle.flush()
        audit = [sys.executable, "-m", "cli", "audit", bundle.name]
        started = os.times().children_user
        subprocess.run([*audit, "--commitment", contest["commitment"]], check=True)
        audited = os.times().children_user - started
    for name, scale in (("measured", 1), ("projected for 200", comb(200, 2) / matches)):
        print(
            f"{name}: {scale * seconds:,.0f} s, {scale * cpu:,.0f} s of CPU, a bundle of "
            f"{scale * size / 1e6:,.1f} MB, audited in {scale * audited:,.0f} s of CPU"
        )


if __name__ == "__main__":
    main()
