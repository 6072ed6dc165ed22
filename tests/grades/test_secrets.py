"""Who sees what in a private course, with made-up results."""

import hashlib
import io
import zipfile
from pathlib import Path

import pytest
from sqlalchemy import select

from ladder.accounts.models import User
from ladder.contests.finals import advance_finals
from ladder.grades.evaluations import advance_grading
from ladder.grades.models import Evaluation
from tests.api.permissions import ROUTES, Route, RouteClient
from tests.api.site import API, on_sqlite, refused, sign_up
from tests.contests.test_contests import check
from tests.courses import CONTEST, claim, items, post, send_file, start_course
from tests.servers import PASSWORD
from tests.stored import finish, pass_deadline, waiting_matches

ROSTER = """Name,Email,Student ID,Team
Ada Private,a@private.edu,0077001,Owls
Bob Private,b@private.edu,0077002,Owls
Cy,cy@uni.edu,3,
"""
VISITORS = ("ada", "bob", "cy", "assistant", "other")
pytestmark = on_sqlite


def play(database, settings):
    for _ in range(2):
        while True:
            advance_finals(database, settings)
            advance_grading(database, settings)
            if not (waiting := waiting_matches(database)):
                break
            for match in waiting:
                finish(database, match)


@pytest.fixture
def course(client, database, settings):
    who = {"boss": start_course(client, database, private=True, team_size=2)}
    who |= {name: sign_up(client, name) for name in ("assistant", "other")}
    boss = who["boss"]
    post(client, boss, "staff", name="assistant")
    send_file(client, boss, "roster", ROSTER)
    for name, each in zip(VISITORS, post(client, boss, "links")["items"], strict=False):
        who[name] = claim(client, each["link"], name)
    post(client, boss, "baselines", bot="house:random", share=0.5, points=30, cap=4)
    terms = {"share": "0.5", "points": "70", "hidden": "true", "cap": "4"}
    baseline = send_file(client, boss, "baselines/upload", "# ace", "ace.py", **terms).json
    names = {"baseline": check(database, baseline["bot_id"])}
    for name, source in (("cy", "# cy"), ("ada", "# Private")):
        names["bot_id"] = check(
            database, send_file(client, who[name], "entries", source).json["id"]
        )
    play(database, settings)
    names["practice"] = items(client, who["bob"], "progress")[0]["matches"][0]
    pass_deadline(database)
    play(database, settings)
    names["match_id"] = items(client, boss, "matches")[0]["id"]
    names["graded"] = items(client, boss, "grades")[0]["baselines"][1]["matches"][0]
    with database.read() as session:
        users = {user.name: user for user in session.scalars(select(User)) if user.name in who}
    tokens = {name: header["Authorization"].split()[1] for name, header in who.items()}
    return who, RouteClient(client.application, users, tokens, names | {"contest_id": 1})


@pytest.mark.slow
def test_each_part_in_a_course_gets_what_the_table_says(course):
    (_, routes), wrong = course, []
    for line in Path(__file__).with_name("course_permissions.txt").read_text().splitlines():
        if not line.startswith("#"):
            method, rule, *rest = line.split(maxsplit=7)
            route = Route(method, rule, list(map(int, rest[:5])), "".join(rest[5:]))
            found = [routes.send(route, visitor).status_code for visitor in VISITORS]
            wrong += [(rule, found)] * (found != route.statuses)
    assert not wrong


@pytest.mark.slow
def test_no_route_shows_an_outsider_the_course_or_a_classmate_anything_private(course):
    _, routes = course
    routes.names |= {"name": "rummy", "game": "rummy", "owner": "ada", "kind": "results.csv"}
    for route in ROUTES:
        if route.method != "GET" or route.rule.startswith(("/docs", "/static")):
            continue
        for placeholder in route.rule.replace(">", "<").split("<")[1::2]:
            routes.names.setdefault(placeholder, 1)
        is_ours = any(key in route.rule for key in ("<contest_id>", "<bot_id>", "<match_id>"))
        for visitor in ("stranger", "other"):
            answer = routes.send(route, visitor)
            assert not is_ours or answer.status_code in (401, 404), route
            assert not any(word in answer.data for word in (b"AI 101", b"Owls")), route
        shown = routes.send(route, "cy").data
        secrets = (b" Private", b"private.edu", b"0077001", b'"ace"', b">ace<")
        assert not any(word in shown for word in secrets), route


def test_releasing_shows_each_their_own_grade_and_later_entries_get_new_deals(
    client, database, settings, course
):
    who, routes = course
    assert [each["name"] for each in items(client, who["ada"], "baselines")] == ["house:random"]
    post(client, who["boss"], "grades/release")
    assert client.get(f"{CONTEST}/grade", headers=who["bob"]).json["points"] == 100
    assert "100 points" in routes.send(Route("GET", "/contests/1", [], ""), "ada").text
    assert client.get(f"{CONTEST}/baselines/ace/source", headers=who["cy"]).data == b"# ace"
    graded = f"{API}/matches/{routes.names['graded']}"
    assert [client.get(graded, headers=who[n]).status_code for n in ("bob", "cy")] == [200, 404]

    post(client, who["assistant"], "extensions", name="owls", deadline="2099-06-01T00:00Z")
    for source, new_seeds in (("# cy", 0), ("# tuned to those deals", 1)):
        check(database, send_file(client, who["bob"], "entries", source).json["id"])
        play(database, settings)
        with database.read() as session:
            seeds = set(session.scalars(select(Evaluation.seed).where(~Evaluation.is_practice)))
        assert len(seeds) == 1 + new_seeds
    refused(client.get(f"{CONTEST}/grade", headers=who["ada"]), 409, "own deadline")
    assert [row["late"] for row in items(client, who["boss"], "grades")] == [True, True, False]


@pytest.mark.slow
def test_the_grades_page_says_what_a_release_shows_before_its_button(course):
    page = course[1].send(Route("GET", "/contests/1/grades", [], ""), "boss").text
    assert page.index("every baseline's source") < page.index("/contests/1/grades/release")


@pytest.mark.slow
def test_ids_that_tell_namesakes_apart_are_not_hidden_on_a_phone(client, course):
    who, routes = course
    student_id = items(client, who["boss"], "entrants")[0]["student_id"]
    for tab in ("entrants", "grades"):
        page = routes.send(Route("GET", f"/contests/1/{tab}", [], ""), "boss").text
        assert f"<td>{student_id}" in page


@pytest.mark.slow
def test_leaving_changes_no_final_and_an_organiser_hands_over_first(client, course):
    who, _ = course

    def leave(name):
        return client.post(f"{API}/account/delete", headers=who[name], json={"password": PASSWORD})

    before = items(client, who["boss"], "results")
    refused(leave("boss"), 409, "hand each over")
    post(client, who["boss"], "hand-over", name="assistant")
    assert [leave(name).status_code for name in ("boss", "cy")] == [204, 204]
    sources = client.get(f"{CONTEST}/sources", headers=who["assistant"]).data
    kept = zipfile.ZipFile(io.BytesIO(sources)).read("cy/bot.py")
    assert hashlib.sha256(kept).hexdigest() in [row["sha256"] for row in before]
    assert [row["points"] for row in items(client, who["assistant"], "grades")] == [100] * 3
