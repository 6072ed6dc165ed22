"""The pages, in a real browser."""

from playwright.sync_api import expect

from tests.commands import PLAIN_BOT
from tests.servers import PASSWORD

MARKUP = "<img src=x onerror=alert(1)>"


def test_sign_up_upload_mend_and_read_a_match(service, browser):
    expect.set_options(timeout=60_000)
    page = browser.new_page()
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))

    def upload(source):
        page.goto(f"{service.url}/games/rummy")
        file = {"name": "page bot.py", "mimeType": "text/plain", "buffer": source.encode()}
        page.get_by_label("File").set_input_files(file)
        page.get_by_role("button", name="Upload").click()

    page.goto(f"{service.url}/games/rummy")
    page.get_by_role("main").get_by_role("link", name="Sign up").click()
    page.get_by_label("Name").fill("Zoë")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign up").click()
    expect(page.get_by_role("button", name="Upload")).to_be_visible()

    upload(PLAIN_BOT.replace("hand[0]", repr(MARKUP)))
    expect(page.locator("pre.problem")).to_contain_text(f"line 6: returned '{MARKUP}'")

    upload(PLAIN_BOT.replace("return 1", f"print({MARKUP!r}); return 1"))
    expect(page.locator("#rating")).to_contain_text("Elo")
    page.goto(f"{service.url}/games/rummy")
    page.locator("#leaderboard").get_by_role("link", name="page bot").click()
    page.locator("#matches").get_by_role("link", name="Match").last.click()
    expect(page.locator(".moves")).to_contain_text(MARKUP)
    expect(page.locator(".near .piece")).to_have_count(7)
    page.get_by_role("button", name="Next move").click()
    expect(page.locator(".told")).to_contain_text("page bot draws")
    expect(page.locator(".near .piece")).to_have_count(8)

    address = page.url
    page.get_by_role("button", name="Play it again").click()
    expect(page.locator("#repeat")).to_contain_text("exactly repeated")
    page.get_by_role("button", name="Sign out").click()
    page.goto(address)
    expect(page.locator(".moves ol")).not_to_contain_text(MARKUP)
    page.goto(f"{service.url}/users/zoë/rummy/page bot")
    expect(page.get_by_text("Version 2 of")).to_be_visible()
    assert complaints == []
