"""Accounts and a contest in a real browser, as deployed: on PostgreSQL, behind nginx with TLS."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from ladder.accounts.accounts import set_role
from ladder.settings import Settings
from ladder.storage.database import Database
from referee.games import get_game
from tests.browsing import PHONE, agree, enter, follow, press
from tests.commands import cardhall
from tests.servers import PASSWORD, Service, nginx
from tests.stored import pass_deadline
from worker.runtimes.registry import starter

SELF_SIGNED = {"ignore_https_errors": True}


@pytest.fixture(scope="module")
def deployed(tmp_path_factory, new_postgres_database):
    """The site's address, and its database."""
    folder, database_url = tmp_path_factory.mktemp("deployed"), new_postgres_database()
    settings = {"CARDHALL_DATABASE_URL": database_url, "CARDHALL_PROXIES": "1"}
    with (
        Service(folder, "--workers", "1", **settings) as service,
        nginx(folder, service.port) as url,
        closing(Database(Settings(data=service.data, database_url=database_url))) as database,
    ):
        yield url, database


def assert_signed_out(page):
    expect(page.get_by_role("banner").get_by_role("link", name="Sign in")).to_be_visible()


def test_an_account_from_signing_up_to_deleting(deployed, visitor):
    url, database = deployed
    admin = visitor(f"{url}/signup?next=/account", **SELF_SIGNED)
    enter(admin, "root", "Sign up")
    set_role(database, "root", "admin", held=True)
    page = visitor(f"{url}/games/dice?q=house", **SELF_SIGNED, **PHONE)
    page.get_by_role("banner").get_by_role("link", name="Sign up").click()
    enter(page, "Zoë", "Sign up")
    expect(page).to_have_url(f"{url}/games/dice?q=house")
    assert [(each["secure"], each["httpOnly"]) for each in page.context.cookies()] == [(True, True)]

    page.goto(f"{url}/account")
    page.get_by_label("Label").fill("laptop")
    press(page, "Make a token")
    bearer = {"Authorization": f"Bearer {page.locator('#new-token').inner_text()}"}
    assert page.request.get(f"{url}/api/v1/account", headers=bearer).json()["name"] == "Zoë"
    page.reload()
    expect(page.get_by_role("cell", name="laptop")).to_have_count(1)

    admin.goto(f"{url}/admin/search?q=ZOË")
    agree(admin, "Suspend")
    expect(admin.get_by_text("Zoë is suspended.")).to_be_visible()
    page.goto(url)
    assert_signed_out(page)
    press(admin, "Let in again")
    admin.goto(f"{url}/account")
    admin.get_by_label("The account whose password is forgotten").fill("zoë")
    press(admin, "Make a link")
    link = admin.get_by_text(f"{url}/").inner_text()
    page.goto(re.search(r"https\S+", link)[0])
    page.get_by_label("New password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    assert page.request.get(f"{url}/api/v1/account", headers=bearer).status == 401

    page.goto(f"{url}/account")
    page.get_by_label("Password, to confirm").fill(PASSWORD)
    agree(page, "Delete my account and sources")
    assert_signed_out(page)
    admin.goto(f"{url}/admin/search?q=ZOË")
    expect(admin.get_by_text("No user matches.")).to_be_visible()


def test_a_contest_from_its_form_to_its_audit(deployed, visitor, tmp_path):
    url, database = deployed
    boss = visitor(f"{url}/signup", **SELF_SIGNED)
    enter(boss, "boss", "Sign up")
    set_role(database, "boss", "organiser", held=True)
    boss.goto(f"{url}/contests/new")
    boss.select_option("[name=game]", "dice")
    for field, value in {"name": "Cup", "deadline": "2099-07-01T09:00", "deals": "4"}.items():
        boss.fill(f"[name={field}]", value)
    press(boss, "Review")
    boss.get_by_role("button", name="Create").dblclick(delay=60)
    expect(boss).to_have_url(f"{url}/contests/1")

    entrant = visitor(boss.url, **SELF_SIGNED, **PHONE)
    follow(entrant, "Sign up")
    enter(entrant, "ada", "Sign up")
    source = starter(get_game("dice"), "bot.py")
    for page in (entrant, boss):
        press(page, "Join")
        page.set_input_files("[type=file]", {"name": "bot.py", "mimeType": "", "buffer": source})
        press(page, "Upload")
        expect(page.locator("#standing")).to_contain_text("Version 1 stands")

    pass_deadline(database, 1)
    expect(entrant.locator("#results a[href^='/bots/']")).to_have_count(2)
    with entrant.expect_download() as bundle:
        entrant.get_by_role("link", name="The bundle").click()
    bundle.value.save_as(tmp_path / "bundle.zip")
    cardhall("audit", tmp_path / "bundle.zip", expect=0)
    assert len(boss.request.get(f"{url}/api/v1/contests").json()["items"]) == 1
