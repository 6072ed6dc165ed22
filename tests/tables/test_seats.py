"""Seats that change hands, rematches and hints, through the routes."""

import re

import pytest

from ladder.accounts.accounts import find_user
from ladder.accounts.erasure import delete_account
from referee.games import NAMES, get_game
from tests.api.site import API, on_sqlite, refused, sign_in, submit
from tests.tables.test_tables import FOULER


def take_turn(tables, who=None):
    for _ in range(2):
        assert tables.move(tables.greedy_move(), who).status_code == 200


@on_sqlite
def test_anyone_seated_replaces_whoever_holds_the_game_up(tables, settings):
    invitation = tables.open("rummy", "me", "open", "open", "open")["invitation"]
    ben, cy = tables.friend("ben"), tables.friend("cy")
    refused(tables.post("/seats/0", ben, player="open"), 403, "waiting for 120 seconds")
    take_turn(tables)
    settings.table_absence_seconds = 0
    refused(tables.post("/seats/0", cy, player="open"), 409, "kept the game waiting")
    assert tables.post("/seats/1", cy, player="open").json["notices"][-1] == "cy opened ben's seat."
    seen = tables.get(who=ben).json
    assert [seen[name] for name in ("you", "view", "scene", "invitation")] == [None] * 4
    tables.post("/seats/1", cy, player="house:greedy")
    refused(tables.post("/join", ben, invitation=invitation), 409, "know its cards")


@on_sqlite
def test_leaving_can_be_told_not_to_delete_the_game(tables):
    tables.open("rummy", "me", "open")
    assert tables.post("/leave?keep=true", tables.friend("ben")).status_code == 200
    refused(tables.post("/leave?keep=true"), 409, "would delete the game")
    assert tables.get().json["you"] == 0


@on_sqlite
def test_a_guest_cannot_pass_for_a_house_bot(tables, client):
    link = tables.open("rummy", "me", "open")["invitation"]
    form = {"address": f"/tables/{tables.id}/join", "invitation": link.rpartition("/")[2]}
    for name in ("house:expert", "House : greedy", "house\N{FULLWIDTH COLON}master"):
        assert "Only house bots" in submit(client, **form, name=name).text
    assert submit(client, **form, name="Dr House").status_code == 303


@pytest.mark.slow
def test_each_move_keeps_the_name_of_who_made_it(tables, client, database):
    tables.open("rummy", "me", "open", options={"last_round": 2})
    ben = tables.friend("ben")
    take_turn(tables)
    sign_in(client, "ada")
    assert "Waiting for ben" in client.get("/tables").text
    tables.move(1, ben)
    tables.post("/leave", ben)
    tables.post("/seats/1", player="house:expert")
    table = tables.play_out()
    movers = [move["earlier"][move["seat"]] for move in table["scene"]["told"]]
    assert movers == [None, None, "ben", *[None] * 5]
    replay = f"/tables/{tables.id}/game"
    assert client.get(replay).json["earlier"] == [[], [{"name": "ben", "until": 3}]]
    with database.write() as session:
        delete_account(session, find_user(session, "ben").id)
    assert not re.search(r"\bben\b", tables.get().text + client.get(replay).text)


@pytest.mark.slow
@on_sqlite
def test_a_rematch_seats_the_newest_version_of_the_bot_that_was_chosen(tables, client):
    def rematch():
        tables.play_out()
        tables.choose(tables.post("/rematch").json)
        return tables.get().json["notices"][-1].removeprefix("Seated for the rematch: ")

    tables.open("rummy", "me", "house:random", tables.activate(FOULER), options={"last_round": 2})
    assert "mine fouled" in tables.play_out()["notices"][-1]
    newer = tables.activate(FOULER + "# Again.\n")
    assert rematch() == "house:random, mine (version 2), ada."
    assert client.post(f"{API}/bots/{newer}/retire", headers=tables.ada).status_code == 200
    assert rematch() == "house:greedy (for mine, which no longer plays), ada, house:random."


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_a_hint_is_for_one_seat_and_one_move(tables, name):
    def ask(who=None, step=0):
        return tables.post("/hint", who, protocol=1, step=step)

    tables.open(name, "me", *["open"] * (get_game(name).ladder_bots - 1))
    ben = tables.friend("ben")
    before = tables.get(who=ben).json
    assert ask().json == ask().json == {"hint": None}
    tables.work()
    assert ask().json["hint"]["words"] not in ("", "finds no move")
    assert (tables.get(who=ben).json, tables.job()) == (before, None)
    if not get_game(name).solitaire:
        refused(ask(ben), 409, "not your turn")
    after = tables.move(tables.greedy_move()).json
    refused(ask(), 409, "look again")
    assert not after["ask"] or ask(step=after["step"]).json == {"hint": None}
