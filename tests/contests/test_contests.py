"""A contest's rules and secrets, on both databases, with made-up results."""

import hashlib
import io
import zipfile

import pytest
from sqlalchemy import delete

from ladder.accounts.accounts import set_role
from ladder.accounts.models import User
from ladder.bots.models import Bot
from ladder.contests import contests
from ladder.contests.finals import advance_finals
from ladder.contests.models import Contest
from ladder.contests.schedule import final_match
from ladder.jobs.models import Job
from ladder.ratings.planner import Planner
from referee.games import get_game
from referee.match import Foul
from tests.api.site import API, on_sqlite, refused, sign_in, sign_up, submit, upload
from tests.stored import (
    act,
    activate,
    finish,
    pass_deadline,
    set_aside,
    twice_at_once,
    waiting_matches,
)

CONTEST = f"{API}/contests/1"
TERMS = {"name": "Cup", "game": "rummy", "deadline": "2099-01-01T12:00+01:00", "deals": 10}


@pytest.fixture
def organiser(client, database):
    who = sign_up(client, "boss")
    set_role(database, "boss", "organiser", held=True)
    return who


def create(client, who, **terms):
    return client.post(f"{API}/contests", headers=who, json=TERMS | terms)


def join(client, who, **body):
    return client.post(f"{CONTEST}/join", headers=who, json=body)


def enter(client, who, source=b"#"):
    return client.post(
        f"{CONTEST}/entries", headers=who, data={"file": (io.BytesIO(source), "a.py")}
    )


def check(database, bot_id, passes=True):
    with database.write() as session:
        session.execute(delete(Job).where(Job.bot_id == bot_id))
        session.get(Bot, bot_id).status = "rejected"
    return activate(database, bot_id) if passes else bot_id


def fill(database, count):
    """Entrants without passwords, which are slow to hash."""
    for number in range(count):
        with database.write() as session:
            session.add(user := User(name=f"e{number}", folded_name=f"e{number}"))
            session.flush()
            contests.join(session, 1, user, "")
            bot = contests.enter(session, 1, user, "a.py", b"#")
        check(database, bot.id)


def run_final(database, settings):
    """Gives the most matches that were ever waiting."""
    most = 0
    while twice_at_once(advance_finals, database, settings) or (ids := waiting_matches(database)):
        most = max(most, len(ids))
        for match in ids:
            finish(database, match)
    return most


@on_sqlite
def test_bad_contests_are_refused(client, database, organiser):
    for change, cause in [
        ({"deadline": "2099-01-01T12:00"}, "no time zone"),
        ({"deadline": "2001-01-01T12:00Z"}, "in the past"),
        ({"name": " "}, "1 to 80"),
        ({"game": "poker"}, "unknown game"),
        ({"deals": 1}, "2 to 10,000 deals"),
        ({"seats": 9}, "seats 2 to 7"),
        ({"game": "dice", "seats": 1}, "at least 2 seats"),
        ({"options": {"jokers": 2}}, "no option 'jokers'"),
        ({"limits": {"memory_bytes": 64}}, "64 MiB is 67108864"),
        ({"team_size": 0}, "1 to 20 members"),
        ({"limits": {"speed": 2}}, "no limit 'speed'"),
        ({"limits": {"log_bytes": 1.5}}, "whole number above 0"),
        ({"limits": {"game_seconds": float("nan")}}, "above 0"),
        ({"limits": {"upload_bytes": 10**9}}, "this server's own, 2 MiB"),
    ]:
        refused(create(client, organiser, **change), 422, cause)
    set_role(database, "boss", "organiser", held=False)
    refused(create(client, organiser), 403, "cardhall admin grant")
    refused(client.get(CONTEST), 404, "no contest 1")


@on_sqlite
def test_joining_takes_the_code_and_tells_of_the_sources(client, organiser):
    code = create(client, organiser, invite_only=True, limits={"upload_bytes": 10}).json[
        "invite_code"
    ]
    ada = sign_up(client, "ada")
    sign_in(client, "ada")
    for path in (CONTEST, f"{API}/contests", "/contests", "/contests/1"):
        assert code not in client.get(path, headers=ada).text
    assert "can download the source" in client.get("/contests/1").text
    refused(enter(client, ada), 403, "join contest 1")
    refused(join(client, ada), 403, "takes an invite code")
    refused(join(client, ada, code="é"), 403, "code is wrong")
    assert submit(client, "/contests/1/join", code=code).status_code == 303
    assert "can download the source" in join(client, ada).json["notice"]
    refused(enter(client, ada, b"#" * 11), 413, "10 bytes")


@pytest.mark.slow
def test_the_last_upload_in_time_that_passes_counts_whenever_its_check_ends(
    client, database, settings, organiser
):
    create(client, organiser)
    fill(database, 1)
    join(client, ada := sign_up(client, "ada"))
    first, second, third = (enter(client, ada, b"#%d" % n).json["id"] for n in range(3))
    refused(
        client.get(f"{CONTEST}/sources", headers=organiser), 409, "once the deadline has passed"
    )
    pass_deadline(database)
    refused(enter(client, ada), 409, "any earlier entry stands")
    refused(join(client, organiser), 409, "was 2099-01-01T12:00:00+01:00")
    for bot in (third, second, first):
        advance_finals(database, settings)
        assert client.get(CONTEST).json["status"] == "closed"
        check(database, bot, passes=bot != third)
    refused(client.post(f"{API}/bots/{second}/retire", headers=ada), 409, "contest's entry")
    run_final(database, settings)

    assert client.get(CONTEST, headers=ada).json["entry"] == second
    row = client.get(f"{CONTEST}/results").json["items"][0]
    assert (row["entrant"], row["version"], row["deals"]) == ("ada", 2, 10)
    assert row["sha256"] == hashlib.sha256(b"#1").hexdigest()
    refused(client.get(f"{CONTEST}/sources", headers=ada), 403, "only the organiser")
    assert client.get("/contests/1/sources").status_code == 401
    sources = zipfile.ZipFile(io.BytesIO(client.get(f"{CONTEST}/sources", headers=organiser).data))
    assert (sources.namelist(), sources.read("ada/a.py")) == (["ada/a.py", "e0/a.py"], b"#1")


@pytest.mark.slow
def test_too_few_entrants_lose_nothing(client, database, settings, organiser):
    create(client, organiser, seats=3)
    fill(database, 2)

    def extend(who, deadline="2099-06-01T00:00Z"):
        return client.post(f"{CONTEST}/extend", headers=who, json={"deadline": deadline})

    refused(extend(organiser, "2098-01-01T00:00Z"), 422, "only move later")
    pass_deadline(database)
    advance_finals(database, settings)
    contest = client.get(CONTEST).json
    assert (contest["status"], contest["seed"]) == ("short", None)
    assert "needs 3 entries and has 2" in contest["trouble"]
    refused(extend(ada := sign_up(client, "ada")), 403, "only the organiser")
    assert extend(organiser).json["status"] == "open"
    join(client, ada)
    check(database, enter(client, ada).json["id"])
    pass_deadline(database)
    run_final(database, settings)
    assert len(client.get(f"{CONTEST}/results").json["items"]) == 3
    refused(extend(organiser), 409, "has begun")


@pytest.mark.slow
def test_practice_has_its_own_ladder_and_terms_until_the_deadline(
    client, database, settings, organiser
):
    create(client, organiser, game="dice", seats=3, options={"ranks": 5})
    join(client, organiser)
    entry = check(database, enter(client, organiser).json["id"])
    for name in "abc":
        assert upload(client, organiser, name=name, game="dice").status_code == 202
    challenge = {"game": "dice", "bots": [entry]}
    refused(
        client.post(f"{API}/matches", headers=organiser, json=challenge), 422, "only in contest 1"
    )
    planner = Planner(database, settings)
    planner.step()
    practice = client.get(f"{API}/matches?bot={entry}").json["items"]
    assert {(m["options"]["ranks"], len(m["bots"]), m["rated"]) for m in practice} == {(5, 3, True)}

    pass_deadline(database)
    for match in practice:
        finish(database, match["id"])
    planner.step()
    assert len(client.get(f"{API}/matches?bot={entry}").json["items"]) == len(practice)
    assert entry in [e["bot_id"] for e in client.get(f"{CONTEST}/leaderboard").json["entries"]]
    public = client.get(f"{API}/games/dice/leaderboard").json["entries"]
    assert [(e["owner"], e["deals"]) for e in public] == [("house", 0)] * 4


def test_a_final_is_sealed_until_its_last_match_and_is_queued_in_batches(
    client, database, settings, organiser
):
    published = create(client, organiser).json["commitment"]
    join(client, organiser)
    own = check(database, enter(client, organiser).json["id"])
    fill(database, 5)
    expected = {"matches": 15, "games": 300, "cpu_seconds": None, "finished": 0}
    assert client.get(CONTEST).json["final"] == expected
    pass_deadline(database)
    twice_at_once(advance_finals, database, settings)
    unlucky, *others = waiting_matches(database)
    set_aside(database, unlucky)
    for match in others:
        finish(database, match, [Foul(0, 0, bot, "crash", "game", "a hand") for bot in (0, 1)])
    assert (len(others), run_final(database, settings)) == (7, 7)
    contest = client.get(CONTEST).json
    assert (contest["status"], contest["final"]["finished"]) == ("stalled", 14)

    seed = act(database, lambda session: session.get(Contest, 1).seed)
    deals_seed = final_match(get_game("rummy"), 2, seed, 10, {}).seed
    sign_in(client, "boss")
    for path in ["/contests", "/contests/1", f"/bots/{own}"]:
        for answer in (client.get(path), client.get(API + path, headers=organiser)):
            assert answer.status_code == 200
            assert not any(secret in answer.text for secret in (seed, deals_seed, "a hand"))
    for path in ["/matches", f"/matches?bot={own}", "/contests/1/matches"]:
        assert client.get(API + path, headers=organiser).json["items"] == []
    for path in (f"/matches/{match}{end}" for match in (1, 2) for end in ("", "/record")):
        refused(client.get(API + path, headers=organiser), 409, "sealed")
        assert client.get(path).status_code == 409
    assert client.get("/matches/2/game").status_code == 409
    refused(client.post(f"{API}/matches/2/rerun", headers=organiser), 409, "sealed")
    assert submit(client, "/matches/2/rerun").status_code == 409
    for end in ("results", "results.csv", "bundle"):
        refused(client.get(f"{CONTEST}/{end}", headers=organiser), 409, "not over")

    assert submit(client, "/contests/1/resume").status_code == 303
    refused(client.post(f"{CONTEST}/resume", headers=organiser), 409, "not stalled")
    run_final(database, settings)
    assert client.get(CONTEST).json["seed"] == seed
    assert hashlib.sha256(seed.encode()).hexdigest() == published
    played = client.get(f"{CONTEST}/matches").json["items"]
    assert {match["seed"] for match in played} == {deals_seed}
    assert (
        len({frozenset(b["bot_id"] for b in match["bots"]) for match in played})
        == len(played)
        == 15
    )
    assert sum(row["fouls"] for row in client.get(f"{CONTEST}/results").json["items"]) == 14
    assert client.post(f"{API}/matches/2/rerun", headers=organiser).status_code == 202
    assert 'id="results"' in client.get("/contests/1").text


@on_sqlite
def test_the_form_creates_a_contest_and_keeps_what_was_typed(client, organiser):
    sign_in(client, "boss")
    form = {**TERMS, "game": "dice", "options": "ranks=9", "entries": 10, "step": "review"}
    form |= {"game_seconds": "0.5", "memory_bytes": "64", "time_left": "0"}
    answer = submit(client, "/contests", **form | {"deadline": "2099-01-01"})
    assert (answer.status_code, "no time zone" in answer.text) == (422, True)
    assert 'name="game_seconds" value="0.5"' in answer.text
    form |= {"deadline": "2099-07-01T09:00", "zone": "Europe/Paris", "seats": 2}
    review = submit(client, "/contests", **form).text
    assert ("1 Jul 2099, 07:00 UTC" in review, "45 matches" in review) == (True, True)
    assert client.get(CONTEST).status_code == 404
    assert submit(client, "/contests", **form | {"step": "create"}).location == "/contests/1"
    contest = client.get(CONTEST).json
    limits = [contest["limits"][name] for name in ("game_seconds", "memory_bytes", "time_left")]
    assert (contest["options"], limits) == ({"ranks": 9}, [0.5, 64 * 2**20, False])


@pytest.mark.slow
@on_sqlite
def test_terms_change_until_the_first_entry_which_the_page_always_names(
    client, database, organiser
):
    def edit(**terms):
        return client.post(f"{CONTEST}/terms", headers=organiser, json=terms)

    create(client, organiser, limits={"game_seconds": 0.5})
    changed = edit(deals=20, limits={"load_seconds": 1}).json
    assert (changed["deals"], changed["limits"]["game_seconds"]) == (20, 0.5)
    join(client, organiser)
    sign_in(client, "boss")
    assert "You have no entry" in client.get("/contests/1").text
    check(database, enter(client, organiser, b"# good").json["id"])
    for _ in range(11):
        check(database, enter(client, organiser).json["id"], passes=False)
    assert hashlib.sha256(b"# good").hexdigest() in client.get("/contests/1").text
    refused(edit(deals=30), 409, "terms stand")
    assert client.post(f"{CONTEST}/cancel", headers=organiser).json["status"] == "cancelled"
    refused(enter(client, organiser), 409, "is cancelled")


@pytest.mark.slow
@on_sqlite
def test_entrants_are_told_of_a_reopening_after_a_download(client, database, settings, organiser):
    create(client, organiser)
    fill(database, 1)
    for downloads, is_told in ((False, False), (True, True)):
        pass_deadline(database)
        advance_finals(database, settings)
        if downloads:
            client.get(f"{CONTEST}/sources", headers=organiser)
        client.post(f"{CONTEST}/extend", headers=organiser, json={"deadline": TERMS["deadline"]})
        assert ("had downloaded" in client.get("/contests/1").text) == is_told


@pytest.mark.slow
def test_a_late_upload_checked_before_the_final_does_not_play_it(
    client, database, settings, organiser
):
    create(client, organiser)
    fill(database, 1)
    join(client, ada := sign_up(client, "ada"))
    check(database, enter(client, ada, b"# on time").json["id"])
    later = {"name": "ada", "deadline": "2099-06-01T00:00Z"}
    client.post(f"{CONTEST}/extensions", headers=organiser, json=later)
    pass_deadline(database)
    late = check(database, enter(client, ada, b"# late").json["id"])
    run_final(database, settings)
    assert [row["version"] for row in client.get(f"{CONTEST}/results").json["items"]] == [1, 1]
    assert client.get(CONTEST, headers=ada).json["entry"] == late
