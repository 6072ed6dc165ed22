"""Pages that keep themselves current, in a real browser."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from ladder.accounts.accounts import set_role
from ladder.settings import Settings
from ladder.storage.database import Database
from tests.commands import PLAIN_BOT
from tests.servers import PASSWORD, Service

FORM = """<form action="/up"><input type="file" name="file"><input name="name">
    <input type="hidden" name="csrf_token" value="%s"></form>"""
PATCH = """async (html) => {
    const { patch } = await import("/static/patch.js");
    const fresh = new DOMParser().parseFromString(html, "text/html").getElementById("part");
    patch(document.getElementById("part"), fresh);
}"""


@pytest.fixture
def page(browser):
    with closing(browser.new_page()) as opened:
        errors = []
        opened.on("pageerror", lambda error: errors.append(error))
        yield opened
    assert errors == []


def sign_in(page, service, user, then):
    page.goto(f"{service.url}/login?next={then}")
    page.fill("[name=name]", user.name)
    page.fill("[name=password]", PASSWORD)
    with page.expect_response("**/events/*"):
        page.keyboard.press("Enter")


@pytest.mark.parametrize(
    "fresh",
    [
        "<h2>new</h2><details><summary>Up</summary>%s</details><p>after</p>",
        "<section><h2>new</h2><div>%s</div></section><p>after</p>",
    ],
    ids=["in its place", "moved"],
)
def test_a_refresh_keeps_the_chosen_file_and_the_typed_text(service, page, fresh):
    page.goto(f"{service.url}/login")
    old = f"<div id=part><p>old</p><details open><summary>Up</summary>{FORM % 1}</details></div>"
    page.evaluate("html => document.querySelector('main').innerHTML = html", old)
    page.set_input_files("[name=file]", {"name": "a.py", "mimeType": "text/plain", "buffer": b"#"})
    page.fill("[name=name]", "half")
    page.evaluate(PATCH, f"<div id=part>{fresh % (FORM % 2)}</div>")
    assert page.eval_on_selector("[name=file]", "field => field.files[0].name") == "a.py"
    assert page.locator("#part h2, #part p").all_inner_texts() == ["new", "after"]
    expect(page.locator("#part form")).to_be_visible()
    if "details" in fresh:
        page.keyboard.type("way")
    expect(page.locator("[name=name]")).to_have_value("halfway" if "details" in fresh else "half")


def test_a_contests_page_follows_a_check_and_keeps_the_next_file(tmp_path, page):
    with Service(tmp_path, "--workers", "1") as service:
        user = service.user()
        with closing(Database(Settings(data=service.data))) as database:
            set_role(database, user.name, "organiser", held=True)
        user.post(
            "/contests", {"name": "Cup", "game": "rummy", "deadline": "2099-01-01T12:00Z"}, 201
        )
        user.post("/contests/1/join", {}, 200)
        (checker,), (worker,) = map(service.processes, ("cardhall-checks", "cardhall-worker"))
        # Stopped in the middle of a write, either would keep SQLite's lock from the site.
        with closing(Database(Settings(data=service.data))) as database, database.write() as held:
            held.connection()
            checker.suspend(), worker.suspend()
        user.call("POST", "/contests/1/entries", files={"file": ("a.py", PLAIN_BOT)})
        sign_in(page, service, user, "/contests/1")
        expect(page.locator("#contest")).to_contain_text("checking")
        chosen = {"name": "next.py", "mimeType": "text/plain", "buffer": b"#"}
        page.set_input_files("[type=file]", chosen)
        checker.resume(), worker.resume()
        expect(page.locator("#contest")).not_to_contain_text("checking", timeout=60_000)
        assert page.eval_on_selector("[type=file]", "field => field.files[0].name") == "next.py"


@pytest.mark.parametrize("has_events", [True, False])
def test_a_waiting_table_polls_only_without_events(service, page, has_events):
    host, guest = service.user(), service.user()
    table = host.post("/tables", {"game": "rummy", "seats": ["me", "open"]}, 201)
    path = f"/tables/{table['id']}"
    guest.post(f"{path}/join", {"invitation": table["invitation"]}, 200)
    if not has_events:
        page.route("**/events/*", lambda route: route.fulfill(status=502))
    sign_in(page, service, guest, path)
    page.wait_for_timeout(500)
    looks = []
    page.on("request", lambda request: path in request.url and looks.append(request))
    page.wait_for_timeout(2000)
    assert bool(looks) != has_events
    host.post(f"{path}/moves", {"protocol": 1, "step": 0, "move": 1}, 200)
    expect(page.locator("#table")).to_have_attribute("data-step", "1", timeout=8000)
