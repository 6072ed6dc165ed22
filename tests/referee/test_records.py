"""A cut or altered record is refused with the cause."""

import dataclasses
import json
import random

import pytest

from referee.errors import RecordError
from referee.records.replay import load
from tests.commands import PLAIN_BOT
from tests.playing import play


@pytest.fixture(scope="module")
def record():
    return play("rummy", ["greedy", "greedy"], deals=2)


def put(content, path, value):
    *way, last = path
    for step in way:
        content = content[step]
    content[last] = value(content[last]) if callable(value) else value


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (["games", 1, "moves", 3], 99, "move 4 of deal 1, rotation 0 is illegal"),
        (["games", 0, "moves"], lambda moves: moves[:-2], "deal 0, rotation 0 stops after"),
        (["games", 0, "moves"], lambda moves: [*moves, 1], "moves past its end"),
        (["games", 2, "payoffs"], lambda payoffs: payoffs[::-1], "deal 0, rotation 1 give payoffs"),
        (["games"], lambda games: games[:-1], "deal 1, rotation 1 is missing"),
        (["games"], lambda games: games[::-1], "out of place"),
        (["games", 0, "moves", 0], bool, "digest"),
        (["games", 0], 7, "'deal' is missing"),
        (["seed"], "8", "illegal"),
        (["digest"], "0" * 64, "do not match its digest"),
        (["bots", 0], "someone else", "do not match its checksum"),
        (["bots"], ["alone"], "rummy seats 2 to 7 bots, but 1 was given"),
        (["game"], "poker", "unknown game 'poker'"),
        (["deals"], 10**12, "1 to 1,000,000 deals"),
        (["deals"], 10**6, "deal 2, rotation 0 is missing"),
        (["format"], 2, "format 2, and this Cardhall reads format 1"),
        (["rules"], 2, "version 2 of the rummy rules"),
        (
            ["fouls"],
            [{"deal": 9, "rotation": 0, "bot": 0, "kind": "time", "stage": "game"}],
            "fouls",
        ),
    ],
)
def test_an_altered_record_is_refused(record, path, value, cause):
    content = json.loads(record.dump())
    put(content, path, value)
    with pytest.raises(RecordError, match=cause):
        load(json.dumps(content).encode())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG", "not a Cardhall record"),
        (b"[" * 100_000, "not a Cardhall record"),
        (b'{"game": "rummy", "digest": "what play --json prints"}', "--record FILE"),
        (
            b'{"message": "there is no match 9"}',
            "server's error, not a record: there is no match 9",
        ),
    ],
    ids=range(5),
)
def test_other_files_are_refused(data, cause):
    with pytest.raises(RecordError, match=cause):
        load(data)


def test_no_cut_or_changed_byte_passes(record):
    data, chance = record.dump().strip(), random.Random(3)
    for _ in range(300):
        at = chance.randrange(20, len(data))
        with pytest.raises(RecordError, match="cut short"):
            load(data[:at])
        changed = chance.choice(b'0123456789-"[]{},x\xff'.replace(data[at : at + 1], b""))
        with pytest.raises(RecordError):
            load(data[:at] + bytes([changed]) + data[at + 1 :])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_record_survives_being_saved_again(record, encoding):
    text = json.dumps(json.loads(record.dump()), indent=2, sort_keys=True).replace("\n", "\r\n")
    assert load(text.encode(encoding)) == record


def test_a_record_holds_a_fouls_kind_and_nothing_of_the_bot():
    fouled = play("rummy", [PLAIN_BOT.replace("hand[0]", "secret_name"), "greedy"])
    assert "secret_name" in fouled.results.fouls[0].message
    assert b"crash" in fouled.dump()
    assert b"secret_name" not in fouled.dump()


def test_the_digest_depends_on_the_deals_and_moves_alone(record):
    renamed = play("rummy", ["greedy", "greedy"], deals=2)
    renamed.bots = ["other", "names"]
    assert renamed.digest() == record.digest()
    assert play("rummy", ["greedy", "expert"], deals=2).digest() != record.digest()


def test_a_record_replays_under_its_own_rules_after_they_have_changed(monkeypatch):
    old = play("rummy", ["greedy", "random"], deals=2)
    first = old.match.game
    second = dataclasses.replace(
        first,
        rules_version=2,
        start=lambda seed, seats, options: first.start(f"{seed} again", seats, options),
        earlier_versions=(first,),
    )
    for module in ("referee.records.record", "tests.playing"):
        monkeypatch.setattr(f"{module}.get_game", lambda name: second)
    new = play("rummy", ["greedy", "random"], deals=2)
    assert new.digest() != old.digest()
    for record, version in ((old, 1), (new, 2)):
        assert json.loads(record.dump())["rules"] == version
        assert load(record.dump()).dump() == record.dump()
