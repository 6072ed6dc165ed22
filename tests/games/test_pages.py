"""A game's pages, as a browser without JavaScript gets them."""

import io
import re
from html import unescape

import pytest

from ladder.ratings.standings import refit
from tests.api.site import API, on_sqlite, sign_in, sign_up, submit
from tests.ratings.made_up import add_entries
from tests.storage.queries import noting_queries
from tests.stored import EXPERT, GREEDY, finish, queue

MARKUP = "</textarea><img src=x onerror=alert(1)>"


def listed(client, address):
    return re.findall(r'<td><a href="/bots/\d+">(.*?)</a>', client.get(address).text)


def play(database, *bots, fouls=()):
    finish(database, match := queue(database, bots)[0], fouls)
    return match


@pytest.mark.slow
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


@on_sqlite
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


@on_sqlite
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
