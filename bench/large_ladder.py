"""A refit of a ladder with a long history: reading its totals, fitting, ranking and storing.

python -m bench.large_ladder [--versions 20000] [--active 2000] [--seats 2] [--postgresql]

The refit runs in a process of its own, from nothing.
"""

import argparse
import multiprocessing
import os
import re
import statistics
import tempfile
import time
from pathlib import Path

from sqlalchemy import insert, select

from bench.databases import add_database_option, database_url
from ladder.accounts.models import User
from ladder.bots.bots import add_house_bots
from ladder.bots.models import ACTIVE, RETIRED, Bot
from ladder.ratings.models import BotRating, Total
from ladder.ratings.standings import refit
from ladder.settings import Settings, load_settings
from ladder.storage.database import Database
from referee.folders import ANCHORS
from tests.ratings.simulated import long_history

_FIRST_ID = 1000


def _store_history(database: Database, versions: int, active: int, seats: int) -> dict[int, float]:
    """Returns the true ratings."""
    ladder = long_history(versions, active, seats, seed=0)
    with database.write() as session:
        anchor = session.scalars(select(Bot.id).filter_by(ladder="rummy", name=ANCHORS[0])).one()
        ids = [anchor, *range(_FIRST_ID + 1, _FIRST_ID + versions)]
        same = {"game": "rummy", "ladder": "rummy", "name": "bot", "filename": "", "sha256": ""}
        bots = [
            {"id": n, "version": n, "status": ACTIVE if n >= ids[-active] else RETIRED, **same}
            for n in ids[1:]
        ]
        totals = [
            {"bots": ",".join(str(ids[bot]) for bot in lineup)}  # type: ignore[call-overload]
            | {"pattern": ",".join(map(str, pattern)), "deals": deals, "squares": deals}
            for (lineup, pattern), deals in ladder.totals.items()
            if deals
        ]
        session.add(owner := User(name="bench", folded_name="bench"))
        session.flush()
        session.connection().execute(insert(Bot).values(owner_id=owner.id), bots)
        session.connection().execute(insert(Total).values(ladder="rummy"), totals)
    print(f"{versions:,} versions, {active:,} of them active, {len(totals):,} tallies")
    return dict(zip(ids[1:], ladder.elos[1:], strict=True))


def _time_refit(settings: Settings) -> None:
    started, cpu = time.monotonic(), time.process_time()
    refit(Database(settings), "rummy")
    seconds, cpu = time.monotonic() - started, time.process_time() - cpu
    peak = int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024
    print(f"refit: {seconds:.1f} s, {cpu:.1f} s of CPU; the process's peak: {peak / 1e6:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--versions", type=int, default=20_000)
    parser.add_argument("--active", type=int, default=2000)
    parser.add_argument("--seats", type=int, default=2)
    add_database_option(parser)
    given = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    with tempfile.TemporaryDirectory() as folder, database_url(given) as url:
        database = Database(load_settings(data=folder, database_url=url))
        database.migrate()
        add_house_bots(database)
        truth = _store_history(database, given.versions, given.active, given.seats)
        fit = multiprocessing.get_context("spawn").Process(
            None, _time_refit, args=[database.settings]
        )
        fit.start()
        fit.join()
        with database.read() as session:
            ratings = [r for r in session.scalars(select(BotRating)) if r.bot_id in truth]
    for name, some in (("all", ratings), ("active", [r for r in ratings if r.rank])):
        share = statistics.fmean(r.low <= truth[r.bot_id] <= r.high for r in some)
        print(f"intervals that hold the truth, of {name} versions: {share:.1%}")


if __name__ == "__main__":
    main()
