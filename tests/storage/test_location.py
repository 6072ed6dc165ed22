"""Commands use the service's database or refuse, and an old SQLite is refused."""

import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner

from cardhall.cli.admin import admin
from ladder.settings import Settings
from ladder.storage.database import Database
from ladder.storage.location import record_location
from referee.errors import InputError


def start_service(folder, url):
    with closing(Database(Settings(data=folder, database_url=url))) as database:
        database.migrate() if not url else None
        record_location(database)


def test_no_command_uses_a_file_that_the_service_has_left(tmp_path):
    def run(*arguments):
        return CliRunner().invoke(admin, [*map(str, arguments), "--data", str(tmp_path)])

    start_service(tmp_path, "")
    assert f"Database: sqlite:///{tmp_path}/cardhall.db" in run("backup", tmp_path / "a").stderr
    start_service(tmp_path, f"postgresql://ada:hush@/hall?host={tmp_path}&password=hush")
    for command in (["backup", tmp_path / "b"], ["restore", tmp_path / "a"], ["create-user", "bo"]):
        refusal = str(run(*command).exception)
        assert "uses postgresql" in refusal
        assert "set CARDHALL_DATABASE_URL" in refusal
        assert "hush" not in refusal
    assert not (tmp_path / "b").exists()
    start_service(tmp_path, "")
    assert run("backup", tmp_path / "b").exit_code == 0


def test_an_old_sqlite_is_refused_with_the_cause(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    with pytest.raises(InputError, match=r"has SQLite 3\.34\.1, and Cardhall needs 3\.35"):
        Database(Settings(data=tmp_path, database_url=""))
