"""Helpers for tests in a real browser."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.servers import PASSWORD

PHONE = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"}
DROP = """(element, [name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    element.dispatchEvent(new DragEvent("drop", {dataTransfer, cancelable: true}));
}"""


def assert_accessible(page):
    # The later moves in the list are more of the same, and a card's art is one picture.
    scope = {"exclude": [".moves li:nth-child(n + 12)", ".piece"]}
    violations = Axe().run(page, scope).response["violations"]
    assert [v for v in violations if v["impact"] in ("serious", "critical")] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def press(page, name):
    page.get_by_role("main").get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("main").get_by_role("link", name=name, exact=True).first.click()


def type_over(page, text):
    page.get_by_role("textbox", name="Source").and_(page.locator(".cm-content")).click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)


def enter(page, name, button="Sign in"):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, button)
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def agree(page, name):
    """Presses a button that asks first, and agrees."""
    press(page, name)
    page.get_by_role("alertdialog").get_by_role("button", name=name).click()
