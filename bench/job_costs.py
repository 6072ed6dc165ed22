"""What one job costs a worker and the database, from which a large service can be sized.

python -m bench.job_costs [--postgresql]
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from typing import Any

import psutil
from sqlalchemy import event, func, select

from bench.databases import add_database_option, database_url
from ladder.accounts.accounts import sign_up
from ladder.bots.bots import accept_upload, add_house_bots
from ladder.matches.matches import queue_match
from ladder.matches.models import StoredRecord
from ladder.settings import load_settings
from referee.games import get_game
from referee.match import Match
from worker.queue.jobs import JobRunner
from worker.runtimes.registry import starter

_ROUNDS = 5


def family_cpu_seconds() -> float:
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return float(sum(sum(process.cpu_times()[:4]) for process in family))


def measure(name: str, runner: JobRunner, queue: Callable[[Any], object]) -> None:
    statements: list[tuple[str, float]] = []

    def note(connection: object, cursor: object, statement: str, *rest: object) -> None:
        statements.append((statement, time.thread_time()))

    cpu = locked = 0.0
    for measured in [False, *[True] * _ROUNDS]:  # The first starts the fork servers.
        with runner.database.write() as session:
            queue(session)
        before = family_cpu_seconds()
        statements.clear()
        event.listen(runner.database.engine, "before_cursor_execute", note)
        while runner.take_turn():
            pass
        event.remove(runner.database.engine, "before_cursor_execute", note)
        since = next(at for text, at in statements if text.startswith("UPDATE ladders"))
        locked += measured * (time.thread_time() - since)
        cpu += measured * (family_cpu_seconds() - before)
    held = [text.startswith("UPDATE ladders") for text, _ in statements].index(True)
    print(
        f"{name}: {cpu / _ROUNDS:.2f} s of CPU and {len(statements)} statements; the ladder's row "
        f"is held for {locked / _ROUNDS * 1000:.1f} ms of CPU and {len(statements) - held} of them"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_database_option(parser)
    rummy = get_game("rummy")
    with tempfile.TemporaryDirectory() as data, database_url(parser.parse_args()) as url:
        settings = load_settings(data=data, database_url=url)
        with closing(JobRunner(settings)) as runner:
            runner.database.migrate()
            add_house_bots(runner.database)
            user = sign_up(runner.database, "bench", "bench bench")
            upload = (settings, user, "rummy", "bot", "bot.py", starter(rummy, "bot.py"))
            measure("a check", runner, lambda session: accept_upload(session, *upload))
            match = Match(rummy, 2, "costs", 100)
            measure("100 rated deals", runner, lambda s: queue_match(s, match, [1, 2], rated=True))
            with runner.database.read() as session:
                size = session.scalars(select(func.max(func.length(StoredRecord.content)))).one()
            print(f"their stored record: {size:,} bytes")


if __name__ == "__main__":
    main()
