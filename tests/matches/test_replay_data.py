"""What feeds the replay viewer, on both databases."""

import gzip
import json

import pytest

from ladder.matches import record_stream
from ladder.matches.matches import queue_match
from ladder.matches.models import PRIVATE, SEALED, StoredMatch
from referee.records.frames import game_frames
from tests.replays import MARKUP, TALKER, store_match
from tests.servers import PASSWORD


@pytest.fixture
def app(app):
    app.config["WTF_CSRF_ENABLED"] = False
    return app


def signed_up(app, name):
    client = app.test_client()
    address = app.url_map.bind("").build("pages.accounts.sign_up")
    assert client.post(address, data={"name": name, "password": PASSWORD}).status_code < 400
    return client


def test_any_game_of_a_match_is_served_alone(app, database, monkeypatch):
    monkeypatch.setattr(record_stream, "_PIECE_BYTES", 70)
    monkeypatch.setattr(record_stream, "_SLICE_BYTES", 500)
    match_id, record = store_match(database, "rummy", ["greedy", "greedy"], deals=12, block_size=5)
    client = app.test_client()
    for game in record.results.games:
        address = f"/matches/{match_id}/game?deal={game.deal}&rotation={game.rotation}"
        answer = client.get(address, headers={"Accept-Encoding": "gzip"})
        expected = game_frames(record, game.deal, game.rotation, game)
        assert json.loads(gzip.decompress(answer.data))["frames"] == expected["frames"]


def test_a_record_is_sent_in_pieces_with_no_connection_held(app, database, monkeypatch):
    monkeypatch.setattr(record_stream, "_PIECE_BYTES", 300)
    monkeypatch.setattr(record_stream, "_SLICE_BYTES", 200)
    match_id, record = store_match(database, "rummy", ["greedy", "greedy"], deals=12)
    for prefix in ("", "/api/v1"):
        answer, pieces = app.test_client().get(f"{prefix}/matches/{match_id}/record"), []
        assert (
            answer.headers["Content-Disposition"] == f"attachment; filename=match-{match_id}.json"
        )
        for piece in answer.response:
            assert app.extensions["database"].engine.pool.checkedout() == 0
            pieces.append(piece)
        assert b"".join(pieces) == record.dump()
        assert max(map(len, pieces)) == 300


def test_messages_fouls_and_the_command_reach_only_the_owner(app, database):
    owner, stranger = signed_up(app, "ada"), signed_up(app, "bob")
    match_id, _ = store_match(database, "rummy", [TALKER, "random"], owner="ada", deals=2)
    page, data = (f"/matches/{match_id}{end}?deal=1" for end in ("", "/game"))

    game = owner.get(data).json
    assert [(m["move"], m["text"]) for m in game["messages"]] == [
        (4 * (round - 1), f"{MARKUP} in round {round}") for round in (1, 2, 3)
    ]
    assert "not a card" in game["fouls"][0]["message"]
    assert game["commands"][0]["command"].endswith("--bot 'my bot.py' --as 0 --deal 1 --trusted")
    assert "<img" not in owner.get(page).text
    for address in (page, data):
        assert "private" in owner.get(address).headers["Cache-Control"]
        for secret in ("in round 2", "not a card", "my bot.py"):
            assert secret in owner.get(address).text
            assert secret not in stranger.get(address).text + app.test_client().get(address).text


def test_a_private_or_sealed_match_gives_no_positions(app, database):
    owner, stranger = signed_up(app, "ada"), signed_up(app, "bob")
    match_id, _ = store_match(database, "rummy", ["greedy", "greedy"], owner="ada")
    for visibility, statuses in [(PRIVATE, [200, 404]), (SEALED, [409, 409])]:
        with database.write() as session:
            session.get(StoredMatch, match_id).visibility = visibility
        for address in (f"/matches/{match_id}", f"/matches/{match_id}/game"):
            assert [client.get(address).status_code for client in (owner, stranger)] == statuses


def test_a_bad_address_or_an_unfinished_match_is_refused(app, database):
    match_id, record = store_match(database, "rummy", ["greedy", "greedy"], seed="a secret")
    with database.write() as session:
        waiting = queue_match(session, record.match, [1, 1], rated=False).id
    client = app.test_client()
    for address, status, cause in [
        (f"{match_id}/game?deal=1", 404, "has deals 0 to 0"),
        (f"{match_id}?rotation=2", 404, "rotations 0 to 1"),
        (f"{match_id}?move=x", 422, "whole number"),
        ("999/game", 404, "no match 999"),
        (f"{waiting}/game", 409, "is queued"),
        (f"{waiting}", 200, "reloads by itself"),
    ]:
        answer = client.get(f"/matches/{address}")
        assert (answer.status_code, cause in answer.text) == (status, True), address
        assert "a secret" not in answer.text
