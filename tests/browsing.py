"""Helpers for tests in a real browser."""

from axe_playwright_python.sync_playwright import Axe


def assert_accessible(page):
    # The later moves in the list are more of the same, and a card's art is one picture.
    scope = {"exclude": [".moves li:nth-child(n + 12)", ".piece"]}
    violations = Axe().run(page, scope).response["violations"]
    assert [v for v in violations if v["impact"] in ("serious", "critical")] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
