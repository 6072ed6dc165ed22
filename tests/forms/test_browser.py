"""Double clicks, reloads and questions, in a real browser."""

from playwright.sync_api import expect

from tests.browsing import PHONE, agree, assert_accessible, press
from tests.commands import PLAIN_BOT
from tests.servers import PASSWORD


def double_click(page, name):
    page.get_by_role("main").get_by_role("button", name=name, exact=True).dblclick(delay=60)


def test_nothing_acts_twice_and_what_cannot_be_undone_asks(service, visitor):
    page = visitor(f"{service.url}/signup?next=/games/rummy", **PHONE)
    posted = []
    page.on("request", lambda request: request.method == "POST" and posted.append(request.url))
    page.get_by_label("Name").fill("twice")
    page.get_by_label("Password").fill(PASSWORD)
    double_click(page, "Sign up")
    file = {"name": "once.py", "mimeType": "text/x-python", "buffer": PLAIN_BOT.encode()}
    page.locator("[type=file]").set_input_files(file)
    double_click(page, "Upload")
    expect(page.locator("#status")).to_have_text("active")

    double_click(page, "Retire")
    expect(page.get_by_role("alertdialog")).to_contain_text(
        "Retire once? It leaves the leaderboard"
    )
    assert_accessible(page)
    page.keyboard.press("Enter")  # The harmless answer has the focus.
    expect(page.get_by_role("alertdialog")).to_have_count(0)
    assert len(posted) == 2
    agree(page, "Retire")
    double_click(page, "Go back to this version")
    expect(page.locator("#versions a", has_text="Version")).to_have_text(["Version 2", "Version 1"])
    assert len(posted) == 4

    page.goto(f"{service.url}/account")
    page.get_by_label("Label").fill("laptop")
    press(page, "Make a token")
    expect(page.locator("#new-token")).to_be_visible()
    page.reload()
    expect(page.get_by_text("acted on only once")).to_be_visible()
    expect(page.get_by_role("cell", name="laptop")).to_have_count(1)
    page.get_by_label("Password, to confirm").fill(PASSWORD)
    agree(page, "Delete my account and sources")
    expect(page.get_by_role("banner").get_by_role("link", name="Sign in")).to_be_visible()
