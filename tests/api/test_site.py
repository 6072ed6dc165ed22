"""The pages as a browser with no JavaScript gets them."""

import io
import re
from html import unescape

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import select

from api.bots.schemas import Rated
from api.ratings.scale import Scale
from bench.leaderboard import add_entries
from bench.serving import noting_queries
from ladder.accounts.accounts import set_role
from ladder.matches.models import Entry
from ladder.ratings.standings import refit
from referee.games import NAMES
from referee.match import Foul
from tests.api.site import API, ONE_DATABASE, sign_in, sign_up, submit
from tests.commands import ROOT
from tests.stored import EXPERT, GREEDY, RANDOM, activate, add_version, finish, queue

MARKUP = "</textarea><img src=x onerror=alert(1)>"
pytestmark = pytest.mark.usefixtures("cheap_passwords")


def listed(client, address):
    return re.findall(r'<td><a href="/bots/\d+">(.*?)</a>', client.get(address).text)


def play(database, *bots, fouls=()):
    finish(database, match := queue(database, bots)[0], fouls)
    return match


def test_search_and_paging_take_as_many_queries_whatever_the_rows(client, database):
    def queries():
        with noting_queries() as noted:
            for page in ("", "?q=bot", "/head-to-head"):
                assert client.get(f"/games/rummy{page}").status_code == 200
            assert client.get(f"{API}/games/rummy/leaderboard").status_code == 200
        return len(noted)

    add_entries(database, range(2))
    few = queries()
    add_entries(database, range(2, 502))
    assert 0 < queries() == few
    assert listed(client, "/games/rummy?q=BOT+501") == ["bot 501"]
    assert listed(client, "/games/rummy?q=Owner+500") == ["bot 500"]
    assert 'href="?q=bot&amp;page=2"' in client.get("/games/rummy?q=bot&since=0").text
    assert listed(client, "/games/rummy?q=bot&page=2") == ["bot 500", "bot 501"]
    for nothing in ("%25", "_", "x%00y", MARKUP):
        page = client.get(f"/games/rummy?q={nothing}").text
        assert ("No ranked bot" in page, "<img" in page) == (True, False)


@ONE_DATABASE
def test_an_open_board_hears_only_of_a_new_fit_and_the_grid_shows_shares(client, database):
    since = re.search(r'data-since="(\d+)"', client.get("/games/rummy").text)[1]
    assert client.get(f"/games/rummy?since={since}").status_code == 204
    assert "No two of the leading bots" in client.get("/games/rummy/head-to-head").text
    play(database, GREEDY, EXPERT)
    refit(database, "rummy")
    assert listed(client, f"/games/rummy?since={since}")[0] == "house:expert"
    grid = client.get("/games/rummy/head-to-head").text
    assert re.findall(r'title="(\S+) against (\S+): .*?">(\d+)%', grid) == [
        ("house:expert", "house:greedy", "100"),
        ("house:greedy", "house:expert", "0"),
    ]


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


@ONE_DATABASE
def test_pasted_code_is_stored_and_a_refusal_keeps_it(client):
    sign_up(client, "ada")
    sign_in(client, "ada")
    typed = f"\r\n# {MARKUP}\r\nx = 'é'\r\n"
    refusal = submit(client, "/games/rummy", source=typed, filename="a.py", name="<no>")
    assert (refusal.status_code, "<img" in refusal.text) == (422, False)
    assert unescape(re.search(r"(?s)<textarea.*?>\n(.*)</textarea>", refusal.text)[1]) == typed
    page = submit(client, "/games/rummy", source=typed, filename="a.py", name="fine").location
    assert client.get(f"{page}/source").text == typed.replace("\r", "")
    assert '<noscript><meta http-equiv="refresh"' in client.get(page).text
    page = submit(client, "/games/rummy", file=(io.BytesIO(b"#\r\n"), "b.py")).location
    assert client.get(f"{page}/source").data == b"#\r\n"
    assert "choose a file" in submit(client, "/games/rummy").text.lower()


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


@ONE_DATABASE
def test_a_contests_entry_is_not_sent_to_the_public_ladder(client, database):
    ada = sign_up(client, "ada")
    set_role(database, "ada", "organiser", held=True)
    terms = {"name": "Cup", "game": "rummy", "deadline": "2099-01-01T12:00Z", "deals": 10}
    client.post(f"{API}/contests", headers=ada, json=terms)
    sign_in(client, "ada")
    submit(client, "/contests/1/join")
    for _ in range(2):
        submit(client, "/contests/1/entries", file=(io.BytesIO(b"#"), "a.py"))
    first = min(map(int, re.findall(r'/bots/(\d+)">ada<', client.get("/contests/1").text)))
    activate(database, first), activate(database, first + 1)
    assert 'action="/contests/1/entries"' in client.get(f"/bots/{first}/code").text
    assert "upload its file there" in submit(client, f"/bots/{first}/restore").text


@ONE_DATABASE
def test_a_challenge_from_a_bots_page(client):
    address = f"/bots/{EXPERT}/challenge"
    assert client.get(address).status_code == 401
    sign_up(client, "ada")
    sign_in(client, "ada")
    refusal = submit(client, address, opponent1=RANDOM, deals=9_999_999, seed="kept")
    assert (refusal.status_code, 'value="kept"' in refusal.text) == (422, True)
    match = client.get(API + submit(client, address, opponent1=RANDOM, deals=3).location).json
    assert ([b["bot_id"] for b in match["bots"]], match["deals"]) == ([EXPERT, RANDOM], 3)


@ONE_DATABASE
def test_the_manual_and_the_api_page_are_whole_and_their_links_lead_somewhere(client):
    for game in NAMES:
        headings = re.findall(r"(?m)^## ([\w ]+)$", (ROOT / f"docs/games/{game}.md").read_text())
        page = client.get(f"/games/{game}/rules").text
        assert re.findall(r"<h2 .*?>([\w ]+)</h2>", page) == headings
    for path in (ROOT / "docs").rglob("*.md"):
        name = path.relative_to(ROOT / "docs").with_suffix("")
        page = client.get(f"/manual/{name}", follow_redirects=True).text
        assert ' style="' not in page
        for link, anchor in set(re.findall(r'href="(/manual/[^"#]+)#?([^"]*)"', page)):
            target = client.get(link, follow_redirects=True)
            assert f'id="{anchor or "main"}"' in target.text, (name, link, anchor)
            assert target.status_code == 200
    for address in ("/manual/../README", "/manual/nothing", "/games/chess/rules"):
        assert client.get(address).status_code == 404
    page = client.get("/api/docs").text
    assert all(f"<code>{p}</code>" in page for p in client.get(f"{API}/openapi.json").json["paths"])
    assert set(re.findall(r'href="#(.+?)"', page)) <= set(re.findall(r' id="(.+?)"', page))


@given(st.lists(st.tuples(st.floats(-3000, 6000), st.floats(0, 2000)), min_size=1, max_size=5))
def test_an_axis_holds_every_rating_and_a_few_ticks(intervals):
    rated = [Rated.model_construct(elo=e, low=e - off, high=e + off) for e, off in intervals]
    scale = Scale.covering(rated)
    assert 2 <= len(scale.ticks) <= 7
    assert all(scale.low <= tick <= scale.high for tick in scale.ticks)
    for each in rated:
        assert 0 <= scale.at(each.low) <= scale.at(each.elo) <= scale.at(each.high) <= 100
        assert 0 < scale.at(each.elo) < 100
