"""An author works in the editor, tries a draft and looks into a match, in a real browser."""

import re

from playwright.sync_api import expect

from tests.archives import zipped
from tests.browsing import PHONE, agree, assert_accessible, enter, follow, press, type_over
from tests.commands import PLAIN_BOT
from tests.trials.test_trials import COUNTER


def test_every_editor_keeps_a_draft_and_can_try_it(service, visitor):
    user = service.user()
    page = visitor(f"{service.url}/games/rummy/editor", **PHONE)
    follow(page, "sign in")
    enter(page, user.name)
    lines = page.locator(".cm-line")
    type_over(page, "x = (")
    for key in ("Tab", "Tab", "Shift+Tab"):
        page.keyboard.press(key)
    assert lines.all_text_contents() == ["    x = ("]
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    page.keyboard.insert_text("drafted")
    page.keyboard.press("Enter")
    expect(page.locator("code-editor .problem")).to_contain_text("rummy_bot.py, line 1")

    type_over(page, COUNTER)
    press(page, "Try it")
    expect(page.locator(".moves")).to_contain_text("game 1")
    assert_accessible(page)
    follow(page, "Back to the editor")
    expect(lines.nth(1)).to_have_text("games = 0")
    expect(page.get_by_label("Name")).to_have_value("drafted")
    type_over(page, "rejected = (")
    press(page, "Check and upload")
    expect(page.get_by_text("Version 1 of")).to_be_visible()
    expect(page.locator("pre.problem")).to_be_visible()

    type_over(page, "half mended")
    page.reload()
    expect(lines).to_have_text(["half mended"])
    follow(page, "Source")
    expect(lines).to_have_text(["half mended"])
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("alertdialog")).to_contain_text("did not upload: rummy_bot.py")
    page.keyboard.press("Escape")
    agree(page, "Discard it")
    expect(lines).to_have_text(["rejected = ("])

    page.get_by_text("Upload a new version").click()
    archive = {
        "name": "p.zip",
        "mimeType": "",
        "buffer": zipped({"bot.py": PLAIN_BOT, "a.txt": ""}),
    }
    for version in (2, 3):
        page.locator("[type=file]").set_input_files(archive | {"mimeType": "application/zip"})
        press(page, "Upload")
        expect(page.get_by_text(f"Version {version} of")).to_be_visible()
        page.get_by_text("Upload a new version").click()
    page.goto(f"{service.url}/games/rummy/editor")
    expect(page.get_by_text("This is what you last uploaded here")).to_be_visible()
    expect(page.get_by_label("Name")).to_have_value("drafted")
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("banner").get_by_role("link", name="Sign in")).to_be_visible()
    assert page.evaluate("Object.keys(localStorage)") == []


def test_from_a_match_to_its_lost_deals_and_their_messages(service, visitor):
    user = service.user()
    bot = user.activate(COUNTER, name="counter")
    terms = {"game": "rummy", "bots": [user.house("greedy"), bot["id"]], "seed": "7", "deals": 12}
    match = user.post("/matches", terms)
    page = visitor(f"{service.url}/matches/{match['id']}?bot=1")
    near = page.locator(".near")
    expect(near).to_be_visible()  # The page waits for the match.
    worst = page.locator("#deal-results a").all_text_contents()
    for deal in worst[:2]:
        page.get_by_role("button", name="Next lost deal").click()
        expect(page.locator(".board-title")).to_contain_text(re.compile(rf"{deal}\b"))
        expect(near).to_contain_text("counter")
    page.get_by_label("Rotation").select_option("0")
    page.get_by_label("Show").select_option("1")
    page.get_by_label("Rotation").select_option("1")
    expect(page.get_by_label("Show")).to_have_value("0")
    expect(near).to_contain_text("counter")
    press(page, "Next move")
    expect(page).to_have_url(re.compile("rotation=1&move=1&seat=0"))

    address = page.url
    page.get_by_role("banner").get_by_role("link", name="Sign in").click()
    enter(page, user.name)
    expect(page).to_have_url(address)
    expect(page.locator("#notices")).to_contain_text("Messages of counter are missing")
    press(page, "Get this game's messages")
    expect(page.locator(".moves")).to_contain_text(f"game {int(worst[1].split()[1]) + 1} ..")
    expect(page).to_have_url(address)
    assert_accessible(page)
