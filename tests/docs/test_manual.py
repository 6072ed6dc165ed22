"""The manual's files: their links, their index, and the pages that are made by programs."""

import re

import pytest

from bench.__main__ import refresh
from tests.commands import ROOT
from tools import settings_page

PAGES = sorted(ROOT.glob("docs/*/*.md"))


def links(page):
    return [
        ((page.parent / path).resolve() if path else page, anchor)
        for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text())
    ]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)$", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    others = [ROOT / "README.md", ROOT / "docs/README.md", *ROOT.glob("referee/games/*/*.md")]
    for page in [*PAGES, *others]:
        for target, anchor in links(page):
            assert target.exists(), (page, target)
            assert not anchor or anchor in anchors(target), (page, target, anchor)


def test_the_index_lists_every_page_and_no_two_share_a_name():
    assert set(PAGES) <= {target for target, _ in links(ROOT / "docs/README.md")}
    assert list(ROOT.glob("docs/*.md")) == [ROOT / "docs/README.md"]
    assert len({page.name for page in PAGES}) == len(PAGES)


def test_the_page_of_settings_is_current():
    assert settings_page.PAGE.read_text() == settings_page.page(), "run: make docs"
    assert "| `GAME_SECONDS` | 2 | CPU time for one game" in settings_page.page()


def test_the_benchmarks_rewrite_their_output_and_nothing_else(tmp_path):
    page = tmp_path / "page.md"
    text = "## A\n```\n$ python -c 'print(2)'\n{}$ python -c 1/0\n{}```\nText\n## B\n$ python -V\n"
    page.write_text(text.format("old\nfigures\n", "old\n"))
    assert refresh(page, ["a"]) == ["-c 1/0"]
    assert page.read_text() == text.format("2\n", "failed\n")
    with pytest.raises(SystemExit, match="no section 'C'"):
        refresh(page, ["C"])
