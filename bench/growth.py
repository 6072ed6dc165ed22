"""Pages and scheduling as a ladder's history grows, and local play as a match grows.

python -m bench.growth [--bots 2000] [--matches 1000000] [--postgresql] [--no-play]
"""

import argparse
import random
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import islice

from sqlalchemy import insert, text

from api.app import create_app
from bench.databases import add_database_option, database_url
from bench.measuring import COMMAND, cpu_seconds, report
from ladder.accounts.models import User
from ladder.bots.bots import add_house_bots, touch_ladder
from ladder.bots.models import ACTIVE, Bot
from ladder.matches.models import FINISHED, Entry, StoredMatch
from ladder.ratings.models import Total
from ladder.ratings.planner import Planner
from ladder.settings import load_settings
from ladder.storage.database import Database

_GREEDY, _FIRST_BOT = 2, 100
_OPPONENTS = 10
_PATHS = (
    "/api/v1/games/rummy/leaderboard",
    "/api/v1/matches",
    f"/api/v1/matches?bot={_GREEDY}",
    f"/bots/{_GREEDY}",
    f"/bots/{_GREEDY}?only=losses",
    f"/bots/{_GREEDY}?only=fouls",
    f"/bots/{_FIRST_BOT}",
)


def add_bots(database: Database, count: int) -> range:
    ids, chance = range(_FIRST_BOT, _FIRST_BOT + count), random.Random(1)
    same = {"game": "rummy", "ladder": "rummy", "name": "bot", "version": 1, "status": ACTIVE}
    pairs = {
        (min(bot, other), max(bot, other))
        for bot in ids
        for other in (_GREEDY, *chance.sample(ids, _OPPONENTS))
        if other != bot
    }
    totals = [
        {
            "ladder": "rummy",
            "bots": f"{a},{b}",
            "pattern": pattern,
            "deals": deals,
            "squares": deals,
        }
        for a, b in pairs
        for pattern in ("0,1", "0,0", "1,0")
        for deals in [chance.randrange(1, 20)]
    ]
    with database.write() as session:
        session.execute(insert(User), [{"id": n, "name": n, "folded_name": n} for n in ids])
        rows = [{"id": n, "owner_id": n, "filename": "", "sha256": "", **same} for n in ids]
        session.execute(insert(Bot), rows)
        session.execute(insert(Total), totals)
    return ids


def add_matches(database: Database, numbers: range, bots: range) -> None:
    """All against house:greedy, whose own lists are then the longest there can be.

    It lost and fouled only in the oldest, so a search for those has the furthest to go.
    """
    same = {"game": "rummy", "options": {}, "seed": "7", "deals": 200, "block_size": 200}
    same |= {"rated": True, "status": FINISHED}
    remaining = iter(numbers)
    while batch := list(islice(remaining, 50_000)):
        entries = [
            {"match_id": number, "position": position, "bot_id": bot, "points": 100}
            | dict.fromkeys(("lost", "fouled"), bot == _GREEDY and number < 10_030)
            for number in batch
            for position, bot in enumerate((_GREEDY, bots[number % len(bots)]))
        ]
        with database.write() as session:
            session.connection().execute(insert(StoredMatch), [{"id": n, **same} for n in batch])
            session.connection().execute(insert(Entry), entries)


def milliseconds(work: Callable[[], object], times: int = 5) -> list[float]:
    taken = []
    for _ in range(times):
        started = time.perf_counter()  # PostgreSQL's time is not this process's CPU time.
        work()
        taken.append(1000 * (time.perf_counter() - started))
    return taken


def measure_history(bot_count: int, matches: int, url: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        settings = load_settings(data=folder, workers=2, database_url=url)
        database = Database(settings)
        database.migrate()
        add_house_bots(database)
        bots, client = add_bots(database, bot_count), create_app(settings).test_client()

        def fit_and_plan() -> None:
            with database.write() as session:
                touch_ladder(session, "rummy")
            Planner(database, settings).step()

        def fetch(path: str) -> None:
            assert client.get(path).status_code == 200, path

        stored = 0
        for size in (matches // 100, matches):
            # The gap leaves room for the ids of the matches that are planned meanwhile.
            add_matches(database, range(2 * stored + 10_000, stored + size + 10_000), bots)
            stored = size
            with database.write() as session:
                if url:  # As autovacuum would have done by now.
                    session.execute(text("ANALYZE"))
            print(f"{bot_count:,} bots and {size:,} matches, milliseconds")
            report("  a fit from nothing, and planning", milliseconds(fit_and_plan, 3))
            planner = Planner(database, settings)
            report("  planning with nothing new", milliseconds(planner.step, 9)[2:], ".1f")
            for path in _PATHS:
                report(f"  {path}", milliseconds(partial(fetch, path)), ".1f")


def measure_match(deals: int) -> None:
    # A program of its own reads the peak, since a child inherits the peak of its parent.
    peak = "from resource import *; print(getrusage(RUSAGE_CHILDREN).ru_maxrss)"
    wrapper = f"import subprocess, sys; subprocess.run(sys.argv[1:], check=True); {peak}"
    terms = ["play", "rummy", "house:greedy", "house:greedy", "--deals", str(deals)]
    started = cpu_seconds()
    output = subprocess.check_output([COMMAND[0], "-c", wrapper, *COMMAND, *terms])
    report(f"a match of {deals:,} deals, seconds of CPU", [cpu_seconds() - started], ".1f")
    report("  its largest process, MB", [int(output.split()[-1]) * 1024 / 1e6])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, default=2000)
    parser.add_argument("--matches", type=int, default=1_000_000)
    add_database_option(parser)
    parser.add_argument("--no-play", action="store_true", help="leave out local play")
    arguments = parser.parse_args()
    for deals in () if arguments.no_play else (1000, 10_000):
        measure_match(deals)
    with database_url(arguments) as url:
        measure_history(arguments.bots, arguments.matches, url)


if __name__ == "__main__":
    main()
