"""Backups, and databases from earlier releases."""

import gzip
import os
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import select

from api.app import create_app
from ladder.errors import ConflictError
from ladder.jobs import jobs
from ladder.jobs.models import Job
from ladder.matches.models import Entry
from ladder.models import Base
from ladder.ratings.models import Ladder
from ladder.settings import Settings
from ladder.storage import backup
from ladder.storage.database import Database
from referee.errors import InputError
from referee.games import NAMES
from referee.records.replay import load
from tests.api.site import API, sign_in, upload
from tests.faults import recount
from tests.old_database import FOLDER
from tests.servers import PASSWORD
from tests.stored import act, activate, add_version, finish, queue, status, work


def contents(database):
    changed_by_restoring = (Job.__table__, Ladder.__table__)
    with database.read() as session:
        return {
            table.name: session.execute(select(table).order_by(*table.primary_key)).all()
            for table in backup.TABLES
            if table not in changed_by_restoring
        }


def test_a_backup_leaves_out_only_what_belongs_to_the_running_service():
    left_out = Base.metadata.tables.keys() - {table.name for table in backup.TABLES}
    assert left_out == {"allowances", "edition", "pieces", "processes", "sessions", "submissions"}


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted({"0001.db.gz", *os.listdir(FOLDER)}))
def test_an_old_database_opens_and_plays_on(settings, tmp_path, name):
    """Until the first release, `python -m tests.old_database` mends this after a schema change."""
    file = tmp_path / "old.db"
    file.write_bytes(gzip.decompress((FOLDER / name).read_bytes()))
    with closing(Database(settings)) as database:
        backup.restore(database, file)
        assert work(database, settings) == 1
        act(database, recount)
        client = create_app(settings).test_client()
        sign_in(client, "ada")
        matches = client.get(f"{API}/matches").json["items"]
        assert {match["game"] for match in matches} >= {"rummy", "dice", "joker", "tiles", "tarot"}
        for match in matches:
            record = load(client.get(f"{API}/matches/{match['id']}/record").data)
            assert record.digest() == match["digest"]
            assert client.get(f"/matches/{match['id']}").status_code == 200
        with database.read() as session:
            entries = session.scalars(select(Entry)).all()
        assert any(entry.lost for entry in entries)
        for entry in entries:
            rivals = [
                e for e in entries if e.match_id == entry.match_id and e.bot_id != entry.bot_id
            ]
            assert entry.lost == any(rival.points > entry.points for rival in rivals)
            assert entry.fouled == bool(entry.fouls)
        assert all(client.get(f"/games/{game}").status_code == 200 for game in NAMES)
        token = client.post(f"{API}/tokens", json={"name": "ada", "password": PASSWORD}).json
        again = upload(client, {"Authorization": f"Bearer {token['token']}"})
        assert again.json["version"] == 2


@pytest.mark.slow
def test_a_backup_comes_back_row_for_row_in_either_database(database, settings, tmp_path):
    bot = activate(database, add_version(database, settings))
    finish(database, queue(database, (bot, 2))[0])
    held, job = queue(database)
    lease = act(database, jobs.claim, job, 60)
    backup.back_up(database, file := tmp_path / "a backup?.db")
    before = contents(database)
    assert file.stat().st_mode & 0o077 == 0
    with pytest.raises(InputError, match="exists already"):
        backup.back_up(database, file)

    later = add_version(database, settings)
    with pytest.raises(ConflictError, match="--replace"):
        backup.restore(database, file)
    backup.restore(database, file, replace=True)
    with closing(Database(Settings(data=tmp_path / "elsewhere"))) as elsewhere:
        backup.restore(elsewhere, file)
        assert contents(elsewhere) == contents(database) == before
    assert add_version(database, settings) > later
    assert not act(database, jobs.complete, lease)
    act(database, jobs.requeue_overdue, 5)
    assert status(database, held) == "queued"


def test_a_wrong_backup_changes_nothing(database, tmp_path):
    backup.back_up(database, newer := tmp_path / "newer")
    (tmp_path / "cut").write_bytes(newer.read_bytes()[:50_000])
    (tmp_path / "text").write_text("not a database")
    with closing(sqlite3.connect(newer)) as file, file:
        file.execute("UPDATE alembic_version SET version_num = 'x'")
    before = contents(database)
    causes = {"newer": "newer", "cut": "malformed", "text": "not a backup", "none": "No such file"}
    for name, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            backup.restore(database, tmp_path / name, replace=True)
    assert contents(database) == before
