"""A course is set up in a real browser and on the command line."""

import json
import re

import pytest
from playwright.sync_api import expect
from sqlalchemy import update

from ladder.accounts.accounts import set_role
from ladder.contests.models import Contest
from ladder.storage.database import now
from tests.api.site import on_sqlite, sign_up
from tests.browsing import assert_accessible
from tests.commands import write_bot
from tests.contests.test_commands import run
from tests.courses import claim, start_course
from tests.servers import PASSWORD

pytestmark = [on_sqlite, pytest.mark.slow]
ROSTER = "Name,Email,ID\nZoë D'Arc,zoe@uni.edu,007\nLi,li@uni.edu,008\n"


def test_from_the_form_to_a_students_page_that_closes(browser, client, database, url, tmp_path):
    sign_up(client, "boss")
    set_role(database, "boss", "organiser", held=True)
    page = browser.new_page(timezone_id="Europe/Paris")
    page.goto(f"{url}/login?next=/contests/new")
    page.fill("[name=name]", "boss")
    page.fill("[name=password]", PASSWORD)
    page.press("[name=password]", "Enter")
    expect(page.locator("[name=zone]")).to_have_value("Europe/Paris")
    page.fill("[name=name]", "AI 101")
    page.fill("[name=deadline]", "2099-07-01T09:00")
    page.check("[name=private]")
    page.get_by_role("button", name="Review").click()
    expect(page.locator("#review")).to_contain_text("1 Jul 2099, 07:00 UTC")
    page.get_by_role("button", name="Create").click()
    page.get_by_role("link", name="Entrants").click()
    page.set_input_files("[name=file]", write_bot(tmp_path, ROSTER, "class.csv"))
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#roster")).to_contain_text("Zoë D'Arc")
    page.get_by_role("button", name="Import").click()
    with page.expect_download() as links:
        page.get_by_role("button", name="Download the links").click()
    assert_accessible(page)

    student = browser.new_page(timezone_id="Asia/Tokyo", viewport={"width": 390, "height": 800})
    student.goto(re.search(r"http\S+", links.value.path().read_text())[0])
    student.fill("[name=name]", "zoe")
    student.fill("[name=password]", PASSWORD)
    student.press("[name=password]", "Enter")
    student.wait_for_url("**/contests/1")
    assert "1 Jul 2099, 16:00" in student.locator("#contest .summary").aria_snapshot()
    assert_accessible(student)
    student.set_input_files("[name=file]", write_bot(tmp_path, "#"))
    with database.write() as session:
        session.execute(update(Contest).values(name="Renamed", deadline=now(session) + 10))
    student.evaluate("import('/static/live.js').then((live) => live.refresh())")
    expect(student.locator("h1")).to_contain_text("Renamed")
    assert student.locator("[name=file]").evaluate("(field) => field.files.length") == 1
    expect(student.locator("[name=file]")).to_have_count(0, timeout=30_000)
    for each in (page, student):
        each.close()


def test_the_commands_run_a_course(client, database, url, tmp_path):
    boss = start_course(client, database, team_size=2)

    def contest(*words, who=boss):
        token = who["Authorization"].split()[1]
        return run("contest", *words, CARDHALL_URL=url, CARDHALL_TOKEN=token)

    terms = ["--deadline", "2099-07-01 9:00 UTC+2", "--private", "--team-size", 3]
    assert "45 matches" in contest("create", "rummy", "Cup", *terms, "--review", 10)
    assert "private: True" in contest("edit", 1, "--private", "--limit", "game_seconds=0.5")
    file = write_bot(tmp_path, ROSTER, "class.csv")
    assert "2 new" in contest("roster", 1, file, "--dry-run")
    assert "2 new" in contest("roster", 1, file)
    contest("links", 1, links := tmp_path / "links.csv")
    first, second = re.findall(r"http\S+", links.read_text())
    zoe, grace = claim(client, first, "zoe"), sign_up(client, "grace")
    assert "joined contest 1" in contest("claim", second, who=sign_up(client, "li"))
    assert "your team: Owls" in contest("team", 1, "--new", "Owls", who=zoe)
    assert "staff: grace" in contest("staff", 1, "grace")
    assert "0.6" in contest("baseline", 1, "house:greedy", "--share", 0.6, "--points", 30)
    assert "Owls" in contest("extend", 1, "2099-08-01T00:00Z", "--for", "007", who=grace)
    assert "has uploaded nothing" in contest("entrants", 1, who=grace)
    contest("override", 1, "008", 5, "--note", "why", who=grace)
    grades = json.loads(contest("grades", 1, "--json", "--csv", tmp_path / "grades.csv"))["items"]
    assert [row["points"] for row in grades] == [None, 5]
    assert "li,Li,008" in (tmp_path / "grades.csv").read_text()
    assert json.loads(contest("similar", 1, "--json"))["items"] == []
    assert "status: cancelled" in contest("cancel", 1)
