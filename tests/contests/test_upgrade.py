"""A contest that was stored at schema 0001."""

import gzip
import sqlite3
from contextlib import closing

from ladder.contests.access import may_read_bot
from ladder.contests.entrants import everyone
from ladder.contests.entries import final_entries
from ladder.contests.models import Contest
from ladder.settings import Settings
from ladder.storage.database import SQLITE_FILE, Database
from tests.old_database import FOLDER


def test_it_keeps_its_entrants_its_finalists_and_its_promise_about_sources(tmp_path):
    (path := tmp_path / SQLITE_FILE).write_bytes(
        gzip.decompress((FOLDER / "0001.db.gz").read_bytes())
    )
    with closing(sqlite3.connect(path)) as old, old:
        own = old.execute("SELECT id, owner_id FROM bots WHERE name = 'mine'").fetchall()
        for number, status in ((1, "finished"), (2, "open")):
            bot, ada = own[number]
            old.execute(
                "INSERT INTO contests (id, name, organiser_id, game, options, limits, seats, "
                "deals, deadline, deadline_text, seed, status, matches, queued, standings, "
                "created_at) VALUES "
                "(?, 'Cup', 1, 'rummy', '{}', '{}', 2, 2, 0, '', '7', ?, ?, 0, '[]', 0)",
                (number, status, int(status == "finished")),
            )
            old.execute("INSERT INTO entrants VALUES (?, ?, 0)", (number, ada))
            moved = "UPDATE bots SET contest_id = ?, ladder = ? WHERE id = ?"
            old.execute(moved, (number, f"contest {number}", bot))
    with closing(Database(Settings(data=tmp_path, database_url=""))) as database:
        database.migrate()
        with database.read() as session:
            over, running = (session.get_one(Contest, number) for number in (1, 2))
            assert (over.finalist_ids, running.finalist_ids) == ([own[1][0]], [])
            assert (over.method, over.paired, over.final_deals) == (0, 1, None)
            assert [each.user.name for each in everyone(session, running)] == ["ada"]
            assert len({over.grading_seed, running.grading_seed, ""}) == 3
            (entry,) = final_entries(session, running)
            assert not may_read_bot(session, entry, running.organiser_id)
