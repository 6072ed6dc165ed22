import json
import subprocess
import sys
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import cardhall
from cardhall.cli.export import export
from ladder.contests.bundle import MANIFEST, record_name
from ladder.contests.schedule import commitment
from referee.games import NAMES
from referee.learning import action_mask, encode, to_action
from referee.records.record import parse
from referee.records.replay import positions
from referee.tabletop import as_json
from tests import commands
from tests.playing import play

GAMES = Path(__file__).parents[2] / "referee" / "games"


@pytest.fixture(scope="module")
def record():
    return play("rummy", ["greedy", "greedy"], deals=2)


@pytest.fixture
def path(record, tmp_path):
    (tmp_path / "match.json").write_bytes(record.dump())
    return tmp_path / "match.json"


def run_export(*arguments):
    return CliRunner().invoke(export, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.mark.parametrize("name", NAMES)
def test_every_move_of_a_released_record_comes_with_its_view_and_payoff(name):
    record, _ = parse((GAMES / name / "golden/record.json").read_bytes())
    expected = [
        (state.view(seat), move, seat, record.bots[seating[seat]], game.payoffs[seat], game.deal)
        for game in record.results.games
        for seating in [record.match.seating(game.rotation)]
        for state, move in positions(record.match, game)
        for seat in [state.seat]
        if state.asked
    ]
    found = cardhall.decisions(GAMES / name / "golden/record.json")
    assert [(d.view, d.move, d.seat, d.bot, d.payoff, d.deal) for d in found] == expected


def test_games_with_a_foul_are_left_out(tmp_path):
    fragile = "def act(view):\n    return 99 if view.you else view.hand[0] if view.choice else 1"
    record = play("rummy", [fragile, "greedy"], deals=2)
    assert len(record.results.fouls) == 2
    (tmp_path / "match.json").write_bytes(record.dump())
    found = {(d.deal, d.rotation) for d in cardhall.decisions(tmp_path / "match.json")}
    assert found == {(0, 0), (1, 0)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_record_that_was_saved_again_reads_alike(path, encoding):
    expected = list(cardhall.decisions(path))
    path.write_text(json.dumps(json.loads(path.read_text()), indent=1, sort_keys=True), encoding)
    assert list(cardhall.decisions(path)) == expected


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: b"", "empty"),
        (lambda data: data[:-200], "cut short"),
        (lambda data: b"<html>", "not JSON"),
        (lambda data: b"[1, 2]", "not a Cardhall record"),
        (lambda data: b'{"message": "no such match"}', "server's error.*no such match"),
        (lambda data: b"PK\3\4", "no zip file"),
        (lambda data: data.replace(b'"format":1', b'"format":2'), "format 2"),
        (lambda data: data.replace(b"bot0", b"ada"), "checksum"),
        (lambda data: data.replace(b'"payoffs":[1,-1]', b'"payoffs":[2,-1]'), "checksum"),
        (
            lambda data: data.replace(
                b'"moves":[', b'"moves":[' + b"[" * 9999 + b"]" * 9999 + b",", 1
            ),
            "record",
        ),
    ],
)
def test_a_bad_file_gives_its_cause_and_no_row(path, change, cause):
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(cardhall.InputError, match=cause):
        next(cardhall.decisions(path))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"moves": [7]}, "illegal move"),
        ({"moves": [1]}, "does not end"),
        ({"payoffs": [5, -5]}, "does not end"),
        ({"rotation": 9}, "malformed"),
    ],
)
def test_a_false_game_under_a_true_checksum_is_refused(record, path, change, cause):
    games = [replace(record.results.games[0], **change)]
    path.write_bytes(replace(record, results=replace(record.results, games=games)).dump())
    with pytest.raises(cardhall.InputError, match=cause):
        next(cardhall.decisions(path))


def test_a_matchs_address(path, tmp_path):
    (tmp_path / "api/v1/matches/5").mkdir(parents=True)
    (tmp_path / "api/v1/matches/5/record").write_bytes(path.read_bytes())
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        found = list(cardhall.decisions(f"http://127.0.0.1:{server.server_port}/matches/5"))
    assert found == list(cardhall.decisions(path))


def test_a_bundle_gives_each_match_in_turn(record, path, tmp_path):
    names, schedule = ["ada", "bob", "cy"], [(0, 1), (1, 2)]
    entry = {"uploaded_at": "", "version": 1, "file": "bot.py", "sha256": "0" * 64}
    manifest = {"format": 1, "contest": "Cup", "game": "rummy", "options": {}, "limits": {}}
    manifest |= {"seats": 2, "deals": 2, "seed": "7", "commitment": commitment("7")}
    manifest |= {"entries": [entry | {"entrant": name} for name in names], "standings": []}
    with zipfile.ZipFile(bundle := tmp_path / "final.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(MANIFEST, json.dumps(manifest | {"schedule": [*schedule, (0, 2)]}))
        for number, table in enumerate(schedule):
            seated = replace(record, bots=[names[bot] for bot in table])
            archive.writestr(record_name(number), seated.dump())
    first, second = (list(cardhall.decisions(path, bot=bot)) for bot in ("bot0", "bot1"))
    assert list(cardhall.decisions(bundle, bot="bob")) == [
        *(replace(decision, bot="bob") for decision in second),
        *(replace(decision, bot="bob", match=1) for decision in first),
    ]
    with pytest.raises(cardhall.InputError, match=r"records/000002\.json is missing"):
        list(cardhall.decisions(bundle))


def test_reading_a_record_needs_neither_the_service_nor_the_extra(path):
    blocked = dict.fromkeys(["ladder", "api", "gymnasium", "pettingzoo"])
    code = f"import sys; sys.modules.update({blocked}); from cardhall.cli.main import main; main()"
    command = [sys.executable, "-c", code, "export", "/dev/stdin", path.with_suffix(".npz")]
    subprocess.run(command, input=path.read_bytes(), env=commands.environment(), check=True)
    assert len(np.load(path.with_suffix(".npz"))["action"]) == len(list(cardhall.decisions(path)))


def test_export_as_json_lines(path):
    expected = list(cardhall.decisions(path, bot="bot1"))
    said = run_export(path, out := path.with_name("rows.JSONL"), "--bot", "bot1")
    assert said == f"Wrote {len(expected)} decisions to {out}.\n"
    rows = list(map(json.loads, out.read_text().splitlines()))
    for row, decision in zip(rows, expected, strict=True):
        assert row["view"] == as_json(decision.view)
        assert row["move"] == decision.move
        assert row["move"] in row["legal"]
        assert (row["bot"], row["payoff"]) == ("bot1", decision.payoff)


@pytest.mark.parametrize("name", ["tarot", "joker"])
def test_export_as_arrays(name, tmp_path):
    source = GAMES / name / "golden/record.json"
    counts = json.loads(run_export(source, tmp_path / "rows.npz", "--json"))
    expected, arrays = list(cardhall.decisions(source)), np.load(tmp_path / "rows.npz")
    actions = [to_action(d.view, d.move) for d in expected]
    assert (counts["decisions"], counts["without_action"]) == (len(actions), actions.count(None))
    assert arrays["action"].tolist() == [-1 if action is None else action for action in actions]
    assert np.array_equal(arrays["observation"], [encode(d.view) for d in expected])
    assert np.array_equal(arrays["action_mask"], [action_mask(d.view) for d in expected])
    assert arrays["payoff"].tolist() == [d.payoff for d in expected]
    assert arrays["bots"][arrays["bot"]].tolist() == [d.bot for d in expected]
    assert (arrays["game"], arrays["encoding_version"]) == (name, 1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["match.json", "rows.csv"], r"\.jsonl or \.npz"),
        (["match.json", "nowhere/rows.npz"], "folder is missing"),
        (["missing.json", "old.npz"], "cannot read missing.json"),
        (["match.json", "old.npz", "--bot", "ada"], "the bots are: bot0, bot1"),
        (["old.npz", "old.npz"], "the record itself"),
    ],
)
def test_a_refused_export_leaves_the_folder_as_it_was(path, monkeypatch, arguments, cause):
    monkeypatch.chdir(path.parent)
    Path("old.npz").write_text("earlier")
    with pytest.raises(cardhall.InputError, match=cause):
        run_export(*arguments)
    assert sorted(file.name for file in Path().iterdir()) == ["match.json", "old.npz"]
    assert Path("old.npz").read_text() == "earlier"
