"""A bot's pages, as a browser without JavaScript gets them."""

import io
import re
from html import unescape

import pytest
from sqlalchemy import select

from ladder.accounts.accounts import set_role
from ladder.matches.models import Entry
from referee.match import Foul
from tests.api.site import API, on_sqlite, sign_in, sign_up, submit
from tests.stored import EXPERT, GREEDY, RANDOM, activate, add_version, finish, queue, work

MARKUP = "</textarea><img src=x onerror=alert(1)>"


def play(database, *bots, fouls=()):
    finish(database, match := queue(database, bots)[0], fouls)
    return match


@pytest.mark.slow
def test_matches_are_filtered_to_losses_and_fouls(client, database):
    won, lost = play(database, RANDOM, GREEDY), play(database, GREEDY, EXPERT)
    fouled = play(database, GREEDY, RANDOM, fouls=[Foul(0, 0, 0, "crash", "game")])
    others_foul = play(database, RANDOM, GREEDY, fouls=[Foul(0, 0, 0, "crash", "game")])
    waiting = queue(database, (GREEDY, EXPERT))[0]

    def shown(only):
        page = client.get(f"/bots/{GREEDY}?only={only}").text
        return list(map(int, re.findall(r">Match (\d+)<", page)))

    assert shown("") == [waiting, others_foul, fouled, lost, won]
    assert (shown("losses"), shown("fouls")) == ([lost], [fouled])
    assert client.get(f"/bots/{GREEDY}?only=wins").status_code == 422


def test_a_bot_with_two_seats_has_a_match_listed_once_and_cannot_lose_to_itself(client, database):
    alone = play(database, GREEDY, GREEDY, fouls=[Foul(0, 0, 1, "crash", "game")])
    for only, expected in (("losses", []), ("fouls", [str(alone)])):
        page = client.get(f"/bots/{GREEDY}?only={only}").text
        assert re.findall(r">Match (\d+)<", page) == expected


@pytest.mark.slow
def test_only_the_owner_reads_logs_and_source_and_goes_back(client, database, settings):
    sign_up(client, "ada"), sign_up(client, "bob")
    first, second = (activate(database, add_version(database, settings)) for _ in range(2))
    bobs = add_version(database, settings, "bob")
    play(database, first, GREEDY)
    with database.write() as session:
        entry = session.scalars(select(Entry).where(Entry.bot_id == first)).one()
        entry.log = b'[[0, 0, 0, 4, "%s"]]' % MARKUP.encode()
    for name, status in ((None, 401), ("bob", 403), ("ada", 200)):
        if name:
            sign_in(client, name)
        for page in ("logs", "code", f"code?against={second}"):
            assert client.get(f"/bots/{first}/{page}").status_code == status
        if status != 200:
            assert submit(client, f"/bots/{first}/restore").status_code == status
    logs = client.get(f"/bots/{first}/logs").text
    assert (MARKUP in unescape(logs), "<img" in logs) == (True, False)
    assert client.get(f"/bots/{first}/code?against={bobs}").status_code == 403
    assert submit(client, f"/bots/{second}/restore").status_code == 409
    third = client.get(API + submit(client, f"/bots/{first}/restore").location).json
    assert (third["name"], third["version"], third["status"]) == ("mine", 3, "checking")


@pytest.mark.slow
@on_sqlite
def test_a_contests_entry_is_not_sent_to_the_public_ladder(client, database, settings):
    ada = sign_up(client, "ada")
    set_role(database, "ada", "organiser", held=True)
    terms = {"name": "Cup", "game": "rummy", "deadline": "2099-01-01T12:00Z", "deals": 10}
    client.post(f"{API}/contests", headers=ada, json=terms)
    sign_in(client, "ada")
    submit(client, "/contests/1/join")
    for _ in range(2):
        submit(client, "/contests/1/entries", file=(io.BytesIO(b"#"), "a.py"))
    first = min(map(int, re.findall(r'/bots/(\d+)">ada<', client.get("/contests/1").text)))
    work(database, settings)
    activate(database, first), activate(database, first + 1)
    assert 'action="/contests/1/entries"' in client.get(f"/bots/{first}/code").text
    assert "upload its file there" in submit(client, f"/bots/{first}/restore").text


@on_sqlite
def test_a_challenge_from_a_bots_page(client):
    address = f"/bots/{EXPERT}/challenge"
    assert client.get(address).status_code == 401
    sign_up(client, "ada")
    sign_in(client, "ada")
    refusal = submit(client, address, opponent1=RANDOM, deals=9_999_999, seed="kept")
    assert (refusal.status_code, 'value="kept"' in refusal.text) == (422, True)
    match = client.get(API + submit(client, address, opponent1=RANDOM, deals=3).location).json
    assert ([b["bot_id"] for b in match["bots"]], match["deals"]) == ([EXPERT, RANDOM], 3)
