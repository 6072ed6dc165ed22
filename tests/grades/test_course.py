"""A whole course, with real jobs in the real sandbox, on both databases."""

import csv
import io
import re
import zipfile
from contextlib import closing

import pytest
from sqlalchemy import select

from ladder.contests.audit import Bundle, open_zip
from ladder.contests.finals import advance_finals
from ladder.grades.evaluations import advance_grading
from ladder.jobs import jobs
from ladder.jobs.models import Job
from ladder.matches.models import StoredMatch
from ladder.storage.database import Database
from tests.api.site import API, refused, sign_up
from tests.commands import PLAIN_BOT
from tests.courses import CONTEST, claim, items, post, send_file, start_course
from tests.stored import act, pass_deadline, work

ORIGINAL = (
    PLAIN_BOT.replace("hand[0]", "min(hand, key=lambda card: worth(card, hand))")
    + """
def worth(card, hand):
    same = [other for other in hand if other != card and other % 100 == card % 100]
    near = [other for other in hand if 0 < abs(other - card) < 3]
    return 3 * len(same) + 2 * len(near) - card % 100 / 20
"""
)
COPY = "# All my own work.\n" + ORIGINAL.replace("worth", "value").replace("other", "c")
OTHER = PLAIN_BOT.replace("hand[0]", "max(hand, key=lambda card: card % 100)")


def step(settings):
    """One round of the scheduler's tasks and of the waiting jobs, as if just after a restart."""
    with closing(Database(settings)) as database:
        act(database, jobs.requeue_overdue, settings.attempts)
        advance_finals(database, settings)
        advance_grading(database, settings)
        return work(database, settings)


def run_until_idle(settings):
    while step(settings) or step(settings):
        pass


def roster():
    """Six teams of fifteen, and thirty students on their own."""
    lines = ["First name,Last name,ID number,Email address,Groups"]
    teams = [f"Team {n // 15}" for n in range(90)] + [""] * 30
    return "\n".join(lines + [f"Zoë,O'N{n},00{n:05},s{n}@uni.edu,{t}" for n, t in enumerate(teams)])


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_a_course_of_120_goes_from_its_roster_to_its_grades(client, database, settings, tmp_path):
    boss = start_course(client, database, private=True, team_size=15)
    assistant = sign_up(client, "assistant")
    post(client, boss, "staff", name="assistant")
    assert send_file(client, boss, "roster", roster(), "class.csv").status_code == 200
    links = post(client, boss, "links")["items"]
    students = [claim(client, each["link"], f"u{n}") for n, each in enumerate(links[:119])]
    post(client, boss, "baselines", bot="house:random", share=0.01, points=30, cap=8)
    terms = {"share": "0.99", "points": "70", "hidden": "true", "cap": "4"}
    assert send_file(client, boss, "baselines/upload", OTHER, "mine.py", **terms).status_code == 202
    uploads = {**dict.fromkeys(range(0, 75, 15), PLAIN_BOT), 1: OTHER, 90: ORIGINAL, 91: COPY}
    for number, source in (uploads | {92: "def oops("}).items():
        assert send_file(client, students[number], "entries", source).status_code == 202
    pass_deadline(database)

    def grades():
        return {row["name"]: row for row in items(client, assistant, "grades")}

    step(settings)
    step(settings)
    # The service dies in the middle of the final, while a worker holds one of its matches.
    advance_finals(database, settings)
    with database.write() as session:
        waiting = select(Job.id).join(StoredMatch).where(StoredMatch.contest_id == 1)
        assert jobs.claim(session, session.scalar(waiting.limit(1)), 0)
    run_until_idle(settings)
    published, before = items(client, boss, "results"), grades()
    post(client, boss, "grades/release")
    refused(send_file(client, students[93], "entries", OTHER), 409, "deadline")
    post(client, assistant, "extensions", name="0000093", deadline="2099-06-01 9:00 UTC+2")
    assert send_file(client, students[93], "entries", OTHER + "# late").status_code == 202
    run_until_idle(settings)

    found = grades()
    assert (len(published), items(client, boss, "results")) == (7, published)
    assert [found[f"u{n}"]["points"] for n in (0, 14, 75, 92, 93)] == [30, 30, 0, 0, 30]
    assert [name for name, row in found.items() if row["late"]] == ["u93"]
    assert found["u15"]["baselines"] == found["u60"]["baselines"] == before["u15"]["baselines"]

    def seed(name):
        match = found[name]["baselines"][0]["matches"][0]
        return client.get(f"{API}/matches/{match}", headers=boss).json["seed"]

    assert seed("u0") == seed("u90") != seed("u93")
    assert items(client, boss, "matches")[0]["seed"] not in (seed("u0"), seed("u93"))
    scores = {frozenset(pair["names"]): pair["score"] for pair in items(client, boss, "similar")}
    assert scores[frozenset(["u90", "u91"])] == 1
    assert "rejected" in items(client, assistant, "entrants")[92]["problem"]

    post(client, assistant, "grades/override", name="u92", points=12.5, note="a typing slip")
    rows = client.get(f"{CONTEST}/grades.csv", headers=assistant).data.decode("utf-8-sig")
    rows = list(csv.reader(rows.splitlines()))
    assert (len(rows), rows[93]) == (121, ["Zoë", "O'N92", "0000092", "s92@uni.edu", "12.5"])
    (bundle := tmp_path / "b.zip").write_bytes(client.get(f"{CONTEST}/bundle", headers=boss).data)
    with open_zip(bundle) as archive:
        assert Bundle(archive).audit(None, lambda number: None)
        assert not re.search(rb"uni\.edu|O'N|00000(00|9\d)\"", archive.read("final.json"))
    sources = zipfile.ZipFile(io.BytesIO(client.get(f"{CONTEST}/sources", headers=assistant).data))
    assert {"Team 0/bot.py", "u93/late/bot.py"} < set(sources.namelist())
