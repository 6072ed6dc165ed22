"""cardhall replay --html. The file itself is opened in tests/matches/test_viewer.py."""

import json

import pytest
from click.testing import CliRunner

from api.matches import export
from cardhall.cli.replay import replay
from referee.match import Foul
from tests.cli.test_commands import run_without
from tests.commands import cardhall
from tests.playing import play


@pytest.fixture
def record(tmp_path):
    record = play("rummy", ["greedy", "greedy"], deals=8)
    (tmp_path / "match.json").write_bytes(record.dump())
    return record


def test_it_needs_no_web_or_database_code(record, tmp_path):
    heavy = ["flask", "werkzeug", "jinja2", "sqlalchemy", "pydantic", "celery"]
    line = "replay match.json --html out.html --deal 5 --json"
    run = run_without(heavy, *line.split(), cwd=tmp_path)
    assert json.loads(run.stdout) == {"html": "out.html", "deals": [5]}, run.stderr
    assert "8 deals, of which this file holds 1." in (tmp_path / "out.html").read_text("utf-8")


def test_a_long_match_is_cut_and_says_so_but_keeps_its_fouls(record, tmp_path, monkeypatch):
    moves = sum(len(game.moves) for game in record.results.games if game.deal < 3)
    monkeypatch.setattr(export, "MOST_MOVES", moves)
    monkeypatch.chdir(tmp_path)
    said = CliRunner().invoke(replay, ["match.json", "--html", "out.html"]).output
    assert "with 3 of the 8 deals" in said
    assert "--deal D exports any other" in said
    record.results.fouls.append(Foul(7, 0, 0, "crash", "game"))
    assert 7 in export.deals_that_fit(record)


@pytest.mark.usefixtures("record")
def test_bad_arguments_are_refused(tmp_path):
    for line, cause in [
        ("--html no/such/out.html", "its folder is missing"),
        ("--html ./match.json", "would overwrite the record"),
        ("--html out.html --deal 8", "deals 0 to 7"),
        ("--html out.html --bot house:greedy --as 0", "does not go with --bot"),
    ]:
        run = cardhall("replay", "match.json", *line.split(), cwd=tmp_path, expect=2)
        assert cause in run.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["match.json"]
