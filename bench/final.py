"""A real final on a new service with two workers: its time, beside the organiser's estimate.

python -m bench.final [--entrants 200] [--final-deals 248] [--deals 10] [--effort 0] [--audit]

With `--final-deals 0` it is a round robin.
"""

import argparse
import subprocess
import tempfile
import time
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta

import psutil
import requests

from bench.measuring import COMMAND, cpu_seconds
from bench.service import Service, running_service, wait_until
from ladder.accounts import accounts
from ladder.accounts.models import User
from ladder.contests import contests
from ladder.contests.cost import Costs, Estimate
from ladder.contests.entries import final_entries
from ladder.settings import Settings, load_settings
from ladder.storage.database import Database, now

_BOT = """
import random
from referee.games.rummy import MELDS

NEAR = [set() for card in range(52)]
for meld in MELDS:
    for card in meld if len(meld) == 3 else ():
        NEAR[card].update(meld)

def phase0(you, round, hand, exposed):
    least = min(len(NEAR[card].intersection(hand)) for card in hand)
    return 0 if len(NEAR[exposed].intersection(hand)) > least else 1

def phase1(you, round, hand):
    sum(range({effort}))
    if random.random() < {share}:
        return random.choice(hand)
    return min(hand, key=lambda card: len(NEAR[card].intersection(hand)))
"""
_PRACTICE_MATCHES = 30
"""Beyond each entry's first. They are what times the referee."""


def lapsing_bot(share: float, effort: int = 0) -> bytes:
    """A rummy bot that keeps cards which could share a meld, with some discards left to chance."""
    return _BOT.format(share=share, effort=effort).encode()


def enter_everyone(database: Database, settings: Settings, given: argparse.Namespace) -> None:
    organiser = accounts.set_role(database, "bench", accounts.ORGANISER, held=True)
    with database.write() as session:
        contest = contests.create_contest(
            session,
            settings,
            organiser,
            name="Bench",
            game="rummy",
            deadline=(datetime.now(UTC) + timedelta(days=1)).isoformat(),
            deals=given.deals,
            final_deals=given.final_deals or None,
        )
        for number in range(given.entrants):
            session.add(user := User(name=f"entrant{number}", folded_name=f"entrant{number}"))
            session.flush()
            share = number / given.entrants
            source = lapsing_bot(share / 4, int(given.effort * (1 - share) ** 2))
            contests.join(session, contest.id, user, "")
            contests.enter(session, contest.id, user, "bot.py", source)


def practice_matches(service: Service) -> int:
    if error := service.query("SELECT max(error) FROM bots"):
        raise SystemExit(f"an entry was rejected: {error}")
    ours = "SELECT match_id FROM entries JOIN bots ON bots.id = bot_id WHERE contest_id = 1"
    finished = f"SELECT count(*) FROM matches WHERE status = 'finished' AND id IN ({ours})"
    return int(service.query(finished))


def estimate_and_close(database: Database) -> Estimate:
    with database.write() as session:
        contest = contests.get_contest(session, 1)
        entries = final_entries(session, contest)
        estimate = Costs(session, contest, entries, len(entries)).estimate(contest.final_deals)
        contest.deadline = now(session)
    return estimate


def service_cpu(service: Service) -> float:
    """Bots come and go while the final runs, and one that ends mid-count spoils it."""
    while True:
        with suppress(psutil.NoSuchProcess):
            return service.cpu_seconds()


def audit(service: Service, commitment: str) -> None:
    with tempfile.NamedTemporaryFile() as bundle:
        size = bundle.write(requests.get(f"{service.api}/contests/1/bundle").content)
        bundle.flush()
        before, command = cpu_seconds(), [*COMMAND, "audit", bundle.name]
        subprocess.check_output([*command, "--commitment", commitment])
    print(f"a bundle of {size / 1e6:,.1f} MB, audited in {cpu_seconds() - before:,.0f} s of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entrants", type=int, default=200)
    parser.add_argument("--final-deals", type=int, default=248)
    parser.add_argument("--deals", type=int, default=10)
    parser.add_argument("--effort", type=int, default=0, help="the best bot's idle steps a move")
    parser.add_argument("--audit", action="store_true")
    given = parser.parse_args()
    with running_service(workers=2) as service:
        settings = load_settings(data=service.data)
        with closing(Database(settings)) as database:
            # On a new server the house bots play first, and would take the workers' time.
            service.wait_for_rest()
            enter_everyone(database, settings, given)
            wait_until(lambda: practice_matches(service) >= given.entrants + _PRACTICE_MATCHES, 0.5)
            estimate = estimate_and_close(database)
        started, cpu = time.monotonic(), service_cpu(service)
        wait_until(
            lambda: service.query("SELECT status FROM contests") not in ("open", "running"), 0.5
        )
        seconds, cpu = time.monotonic() - started, service_cpu(service) - cpu
        contest = service.get("/contests/1")
        final, expected = contest["final"], 3600 * (estimate.hours or 0)
        print(
            f"{contest['status']}: {contest['entries']} entrants, {len(contest['rounds']) or 1} "
            f"rounds, {final['finished']:,} matches, {final['games']:,} games\n"
            f"{seconds:,.0f} s from the deadline to the results, and {cpu:,.0f} s of CPU\n"
            f"estimated before the deadline: {expected:,.0f} s, {expected / seconds:.2f} of that"
        )
        if given.audit:
            audit(service, contest["commitment"])


if __name__ == "__main__":
    main()
