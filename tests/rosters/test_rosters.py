"""Reading a roster, importing it again, and the grades file that goes back."""

import io

import openpyxl
import pytest

from ladder.rosters.reading import read_roster
from referee.errors import InputError
from tests.api.site import API, on_sqlite, refused, sign_in, sign_up, submit
from tests.contests.test_contests import check
from tests.courses import CONTEST, claim, items, post, send_file, start_course

PLAIN = "Name,Email,Student ID\nZoë D'Arc,Zoe@uni.edu,007\n=Li,li@uni.edu,008\n"
PEOPLE = [("Zoë D'Arc", "Zoe@uni.edu", "007"), ("=Li", "li@uni.edu", "008")]
EXPORTS = {
    "canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Team (5)\n,,,,,Manual Posting\n"
        '  Points Possible,,,,,10\n"D\'Arc, Zoë",1,007,Zoe@uni.edu,A,9\n"Student, Test",2,,5f,A,\n',
        "Student,ID,SIS User ID,SIS Login ID,Section,AI 101\r\n    Points Possible,,,,,30\r\n"
        '"D\'Arc, Zoë",1,007,Zoe@uni.edu,A,7.5\r\n',
    ),
    "moodle": (
        "First name,Last name,ID number,Email address,Groups\nZoë,D'Arc,007,Zoe@uni.edu,\n",
        "\ufeffFirst name,Last name,ID number,Email address,AI 101\r\n"
        "Zoë,D'Arc,007,Zoe@uni.edu,7.5\r\n",
    ),
    "brightspace": (
        "OrgDefinedId,Username,Last Name,First Name,Email,End-of-Line Indicator\n"
        "#007,#zoe,D'Arc,Zoë,Zoe@uni.edu,#\n",
        "OrgDefinedId,Username,AI 101 Points Grade,End-of-Line Indicator\r\n#007,#zoe,7.5,#\r\n",
    ),
}


def people(content):
    return [(each.full_name, each.email, each.student_id) for each in read_roster(content).students]


def workbook():
    book = openpyxl.Workbook()
    for row in (["AI 101"], [], ["Name", "Email", "Student ID"], *PEOPLE):
        book.active.append(row)
    book.active["A5"].data_type = "s"
    book.active["C4"], book.active["C4"].number_format = 7, "000"
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_roster_reads_the_same_however_it_was_saved():
    for content in (
        PLAIN.encode(),
        PLAIN.replace(",", ";").encode("cp1252"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        PLAIN.replace(
            "Name,Email,Student ID", "Spring, 2031\n\nNAME, e-mail, student_id\n,,"
        ).encode(),
        workbook(),
    ):
        assert people(content) == PEOPLE


def test_a_canvas_id_saved_with_a_point_is_the_same_id():
    exported = EXPORTS["canvas"][0]
    (student,) = read_roster(exported.replace(",1,007", ",1.0,007").encode()).students
    assert student.details["canvas_id"] == "1"


def test_a_row_that_is_left_out_is_named():
    assert read_roster(EXPORTS["canvas"][0].encode()).notes == [
        f"Row {row} is not a student, and is left out."
        for row in ("2 (Manual Posting)", "3 (Points Possible)", "5 (Student, Test)")
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("Ada,1\nBob,2", "no header row"),
        ("Name\nAda", "a name alone"),
        ("Name,Email\nLovelace, Ada,a@uni.edu", "row 2 has more cells"),
        ("ID,Student ID\n1,2", "could both be the student id"),
        ("Name,ID\nAda,1\nBob,1", "rows 2 and 3 differ"),
        ("Name,ID\nAda,1.2E+11", "has rounded the id"),
        ("Name,ID\nAda,12001.0", "saved as a number"),
        ("Name,Email\nAda,ada.uni.edu", "not an address"),
        ('Name,ID\n"Ada,1\nBob,2', "never closed"),
        ("PK\x03\x04 cut short", "damaged"),
    ],
)
def test_an_unclear_roster_is_refused_with_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_roster(text.encode())


@pytest.mark.slow
@on_sqlite
@pytest.mark.parametrize("platform", EXPORTS)
def test_the_grades_go_back_in_the_platforms_shape(client, database, platform):
    boss, (exported, expected) = start_course(client, database), EXPORTS[platform]
    assert people(exported.encode()) == PEOPLE[:1]
    assert send_file(client, boss, "roster", exported).json["platform"] == platform
    post(client, boss, "baselines", bot="house:greedy", share=0.6, points=30)
    post(client, boss, "grades/override", name="007", points=7.5, note="by hand")
    assert client.get(f"{CONTEST}/grades.csv", headers=boss).data.decode() == expected


def test_importing_again_updates_and_a_link_works_once(client, database):
    boss = start_course(client, database)
    assert len(send_file(client, boss, "roster", PLAIN, dry_run="true").json["items"]) == 2
    assert items(client, boss, "entrants") == []
    send_file(client, boss, "roster", PLAIN)
    first, second = (each["link"] for each in post(client, boss, "links")["items"])
    assert post(client, boss, "links")["items"] == []
    claim(client, first, "zoe")
    li = sign_up(client, "li")
    refused(client.post(f"{API}/claims", headers=li, json={"link": first}), 404, "is used")
    post(client, li, "join")
    entry = check(database, send_file(client, li, "entries", "#").json["id"])
    assert client.post(f"{API}/claims", headers=li, json={"link": second}).json["entry"] == entry
    refused(send_file(client, boss, "roster", PLAIN.replace("007", "7")), 422, "dropped its zeros")
    again = send_file(client, boss, "roster", "ID,Name\n007,Zoë Arc\n009,New").json
    assert ([row["change"] for row in again["items"]], again["absent"]) == (
        ["updated", "new"],
        ["=Li"],
    )
    listed = [(e["name"], e["full_name"], e["problem"]) for e in items(client, boss, "entrants")]
    assert listed == [
        ("zoe", "Zoë Arc", "has uploaded nothing"),
        ("li", "=Li", None),
        (None, "New", "has no link yet"),
    ]
    assert "li,'=Li,008" in client.get(f"{CONTEST}/grades.csv", headers=boss).text


@pytest.mark.slow
@on_sqlite
def test_an_organiser_resets_only_the_passwords_that_their_roster_made(client, database):
    boss, li = start_course(client, database), sign_up(client, "li")
    send_file(client, boss, "roster", PLAIN)
    first, second = (each["link"] for each in post(client, boss, "links")["items"])
    zoe = claim(client, first, "zoe")
    client.post(f"{API}/claims", headers=li, json={"link": second})
    refused(
        client.post(f"{CONTEST}/password-link", headers=boss, json={"name": "li"}), 403, "admin"
    )
    body = {
        "link": post(client, boss, "password-link", name="007")["link"],
        "new_password": "brand new",
    }
    assert [client.post(f"{API}/password/reset", json=body).status_code for _ in "12"] == [200, 404]
    refused(client.get(f"{API}/account", headers=zoe), 401, "not valid")


@pytest.mark.slow
@on_sqlite
def test_students_form_teams_that_share_one_entry(client, database):
    boss = start_course(client, database, team_size=2)
    ada, bob, cy = users = [sign_up(client, name) for name in ("ada", "bob", "cy")]
    for user in users:
        post(client, user, "join")
    own = check(database, send_file(client, cy, "entries", "# cy").json["id"])
    code = post(client, ada, "team", name="cy")["team"]["code"]
    assert post(client, bob, "team/join", code=code)["team"]["members"] == ["ada", "bob"]
    refused(client.post(f"{CONTEST}/team/join", headers=cy, json={"code": code}), 409, "is full")
    sent = [send_file(client, user, "entries", "#").json for user in (ada, bob)]
    assert [(bot["name"], bot["version"]) for bot in sent] == [("cy (2)", 1), ("cy (2)", 2)]
    shared = check(database, sent[1]["id"])
    assert [each["entry"] for each in items(client, boss, "entrants")] == [shared, shared, own]
    post(client, bob, "team/leave")
    refused(client.get(f"{API}/bots/{shared}/source", headers=bob), 403, "owner")
    crowd = "Email,Team\n" + "".join(f"s{n}@uni.edu,Lab\n" for n in range(3))
    refused(send_file(client, boss, "roster", crowd), 422, "Lab would have 3 members")


@pytest.mark.slow
@on_sqlite
def test_a_removed_entrant_stays_out_once_the_code_is_replaced(client, database):
    boss, ada = start_course(client, database, private=True), sign_up(client, "ada")
    code = client.get(CONTEST, headers=boss).json["invite_code"]
    sign_in(client, "ada")
    assert submit(client, f"/contests/1/invitation/{code}").status_code == 303
    check(database, send_file(client, ada, "entries", "#").json["id"])
    assert post(client, boss, "entrants/remove", name="ada")["entries"] == 0
    post(client, boss, "invite-code")
    refused(client.post(f"{CONTEST}/join", headers=ada, json={"code": code}), 404, "no contest")
