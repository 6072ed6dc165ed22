"""The manual and the reference of the JSON routes, as pages."""

import re

import pytest

from referee.games import NAMES
from tests.api.site import API, on_sqlite
from tests.commands import ROOT


@pytest.mark.slow
@on_sqlite
def test_the_manual_and_the_api_page_are_whole_and_their_links_lead_somewhere(client):
    for game in NAMES:
        headings = re.findall(
            r"(?m)^## ([\w ]+)$", (ROOT / f"referee/games/{game}/manual.md").read_text()
        )
        page = client.get(f"/games/{game}/rules").text
        assert re.findall(r"<h2 .*?>([\w ]+)</h2>", page) == headings
    names = ["", *(path.stem for path in ROOT.glob("docs/*/*.md"))]
    for path in ROOT.glob("referee/games/*/*.md"):
        names.append(f"games/{path.parent.name}-{path.stem}".removesuffix("-manual"))
    assert "games/tarot-strategy" in names
    for name in names:
        answer = client.get(f"/manual/{name}", follow_redirects=True)
        assert answer.status_code == 200
        page = answer.text
        assert ' style="' not in page
        assert "<a>" not in page, name
        for link, anchor in set(re.findall(r'href="(/manual/[^"#]+)#?([^"]*)"', page)):
            target = client.get(link, follow_redirects=True)
            assert f'id="{anchor or "main"}"' in target.text, (name, link, anchor)
            assert target.status_code == 200
    for address in ("/manual/../README", "/manual/nothing", "/games/chess/rules"):
        assert client.get(address).status_code == 404
    page = client.get("/api/docs").text
    assert all(f"<code>{p}</code>" in page for p in client.get(f"{API}/openapi.json").json["paths"])
    assert set(re.findall(r'href="#(.+?)"', page)) <= set(re.findall(r' id="(.+?)"', page))


@on_sqlite
def test_every_released_address_leads_to_its_section_or_says_where_it_went(client):
    for line in (ROOT / "tests/docs/released_addresses.txt").read_text().splitlines()[1:]:
        name, *anchors = line.split()
        page = client.get(f"/manual/{name}", follow_redirects=True).text
        ids = re.findall(r' id="(.+?)"', page)
        assert [anchor for anchor in anchors if ids.count(anchor) != 1] == [], name
    moved = r'id="settings">.*?href="/manual/settings"'
    assert re.search(moved, client.get("/manual/service").text)
