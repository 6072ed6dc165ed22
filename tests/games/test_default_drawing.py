"""The drawing that any game gets, and the one in the manual, in a real browser."""

import re

import pytest

from api.matches.export import viewer_file
from tests.browsing import assert_accessible
from tests.commands import ROOT
from tests.games.plugins import TRICKS, changed, offer
from tests.playing import play


@pytest.mark.parametrize("own_drawing", [False, True])
def test_cards_of_any_name_are_drawn_as_text(own_drawing, browser, monkeypatch, tmp_path):
    names = ['f"{suit}{number}"', 'f"{suit} {number}"', '"SH"', '("red", "<b>wizard</b>")']
    offer(monkeypatch, tmp_path, changed(TRICKS, *names, "card[1:]", "card[-2:]"))
    if own_drawing:
        manual = (ROOT / "docs/guides/adding-a-game.md").read_text()
        (tmp_path / "mine/web").mkdir()
        source = re.search(r"```js\n(.+?)```", manual, re.DOTALL)[1]
        (tmp_path / "mine/web/drawing.js").write_text(source)
    (file := tmp_path / "replay.html").write_bytes(viewer_file(play("mine", ["random"] * 2), [0]))
    with browser.new_context(viewport={"width": 375, "height": 740}) as profile:
        page = profile.new_page()
        page.goto(f"{file.as_uri()}#move=3")
        felt = page.wait_for_selector(".felt")
        assert "<b>wizard</b>" in felt.text_content()
        assert ("Good luck" if own_drawing else "Tricks: 1") in felt.text_content()
        assert page.locator(".seat > .fan .piece").count() == 11
        assert_accessible(page)
