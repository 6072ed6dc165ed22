"""Duels on the server: who sees them, and how their blocks are judged."""

import pytest

from ladder.duels.duels import advance_duels
from referee.match import Foul
from tests.api.site import API, on_sqlite, refused, sign_in, sign_up, submit, upload
from tests.stored import (
    EXPERT,
    GREEDY,
    activate,
    add_version,
    finish,
    set_aside,
    twice_at_once,
    waiting_matches,
)


@pytest.fixture
def ada(client):
    return sign_up(client, "ada")


def start(client, who, **terms):
    return client.post(f"{API}/duels", headers=who, json={"new": EXPERT, "old": GREEDY, **terms})


@pytest.mark.slow
def test_a_duel_is_for_its_participants_alone_and_unrated(client, database, settings, ada):
    bob, eve = sign_up(client, "bob"), sign_up(client, "eve")
    bobs = activate(database, add_version(database, settings, "bob"))
    duel = start(client, ada, old=bobs, seed="top secret").json
    assert (duel["status"], duel["seed"], duel["matches"]) == ("running", None, [1])
    finish(database, 1)
    advance_duels(database, settings)
    assert client.post(f"{API}/matches/1/rerun", headers=ada).json["id"] == 2
    finish(database, 2)

    paths = ["/duels/1", *(f"/matches/{n}{end}" for n in (1, 2) for end in ("", "/record"))]
    for name, who, status in [
        ("", {}, 404),
        ("eve", eve, 404),
        ("ada", ada, 200),
        ("bob", bob, 200),
    ]:
        if name:
            sign_in(client, name)
        for path in paths:
            assert client.get(API + path, headers=who).status_code == status, path
        # The made-up record has no moves for a match's page to show.
        for path in (
            [*paths, "/matches/1/game"] if status == 404 else ["/duels/1", "/matches/1/record"]
        ):
            assert client.get(path).status_code == status, path
        for path in ("/matches", f"/matches?bot={bobs}"):
            assert client.get(API + path, headers=who).json["items"] == []
        assert "Match 1" not in client.get(f"/bots/{bobs}").text
        if name:
            assert submit(client, "/matches/1/rerun").status_code == (
                status if name == "eve" else 303
            )
    refused(client.post(f"{API}/matches/1/rerun", headers=eve), 404, "there is no match 1")
    assert client.get(f"{API}/duels", headers=eve).json["items"] == []
    (listed,) = client.get(f"{API}/duels", headers=ada).json["items"]
    assert (listed["verdict"], listed["seed"], listed["losses"]) == ("worse", "top secret", 200)
    assert client.get(f"{API}/bots/{bobs}").json["foul_rate"] is None


def test_blocks_are_judged_in_order_by_any_number_of_schedulers(client, database, settings, ada):
    settings = settings.model_copy(update={"workers": 2})
    start(client, ada, new=GREEDY)
    # Each loses a deal to a foul, which keeps equal bots undecided for a while.
    finish(database, 1, [Foul(deal, 0, deal % 2, "crash", "game") for deal in range(4)])
    twice_at_once(advance_duels, database, settings)
    assert sorted(waiting_matches(database)) == [2, 3]
    finish(database, 3, [Foul(0, 0, 0, "crash", "shutdown")])
    twice_at_once(advance_duels, database, settings)
    assert client.get(f"{API}/duels/1", headers=ada).json["deals"] == 200
    finish(database, 2)
    twice_at_once(advance_duels, database, settings)
    duel = client.get(f"{API}/duels/1", headers=ada).json
    assert (duel["verdict"], duel["deals"], duel["capped"]) == ("no difference found", 400, False)
    assert waiting_matches(database) == []


def test_a_forfeit_or_our_own_failure_ends_a_duel(client, database, settings, ada):
    sign_in(client, "ada")
    assert submit(client, "/duels", new=EXPERT, old=GREEDY).location == "/duels/1"
    start(client, ada)
    refused(start(client, ada), 409, "2 running duels")
    finish(database, 1, [Foul(0, 0, 1, "crash", "powerup")])
    set_aside(database, 2)
    advance_duels(database, settings)
    failed, forfeit = client.get(f"{API}/duels", headers=ada).json["items"]
    assert (forfeit["verdict"], forfeit["forfeited_by"], forfeit["elo"]) == (
        "forfeit",
        ["old"],
        None,
    )
    assert "Forfeit: house:greedy v1 (OLD)" in client.get("/duels/1").text
    assert (failed["status"], "no fault of any bot" in failed["error"]) == ("failed", True)


@on_sqlite
def test_bad_duels_are_refused(client, ada):
    refused(start(client, {}), 401, "account")
    for change, status, cause in [
        ({"old": 999}, 404, "no bot 999"),
        ({"old": 5}, 422, "not rummy"),
        ({"old": upload(client, ada).json["id"]}, 409, "checking"),
        ({"cap": 0}, 422, "1 to 20,000 deals"),
        ({"seed": ""}, 422, "printable"),
        ({"options": {"jokers": 2}}, 422, "no option 'jokers'"),
    ]:
        refused(start(client, ada, **change), status, cause)
    sign_in(client, "ada")
    assert "must be a whole number" in submit(client, "/duels", new="x", old=1).text


@on_sqlite
def test_both_owners_find_a_duel_in_their_list(client, database, settings, ada):
    bob, eve = sign_up(client, "bob"), sign_up(client, "eve")
    start(client, ada, old=activate(database, add_version(database, settings, "bob")))
    lists = [client.get(f"{API}/duels", headers=who).json["items"] for who in (ada, bob, eve)]
    assert list(map(len, lists)) == [1, 1, 0]
