"""A final's budget on the server: its estimate, its rounds and their page."""

import pytest
from sqlalchemy import select, update

from ladder.contests.entries import final_entries
from ladder.contests.finals import advance_finals
from ladder.contests.models import Contest
from ladder.jobs import processes
from ladder.jobs.shares import charge
from ladder.matches.matches import queue_match
from ladder.matches.models import Entry, StoredMatch
from referee.games import get_game
from referee.match import Match
from tests.api.site import on_sqlite, refused, sign_in, submit
from tests.contests.test_contests import CONTEST, create, fill, run_final
from tests.contests.test_contests import organiser as organiser
from tests.stored import act, finish, pass_deadline, set_aside, twice_at_once, waiting_matches


def budget(client, who, **body):
    return client.post(f"{CONTEST}/budget", headers=who, json=body)


def add_workers(database, count):
    for number in range(count):
        act(database, processes.report, f"w{number}", f"w{number}", processes.WORKER, 600)


def practise(database, deals, each_bot, referee):
    """One match between the first two entries, which took these seconds."""
    with database.write() as session:
        bots = [bot.id for bot in final_entries(session, session.get(Contest, 1))[:2]]
        match = queue_match(session, Match(get_game("rummy"), 2, "7", deals), bots, rated=True).id
    finish(database, match)
    with database.write() as session:
        session.execute(update(Entry).where(Entry.match_id == match).values(cpu_seconds=each_bot))
        if referee is not None:
            charge(session, "contest 1", 2 * each_bot + referee)


@on_sqlite
def test_the_estimate_counts_the_bots_the_referee_and_the_workers(client, database, organiser):
    def estimate():
        return client.get(CONTEST, headers=organiser).json["estimate"]

    create(client, organiser, deals=100)
    fill(database, 5)
    assert client.get(CONTEST).json["estimate"] is None
    # Ten matches of 200 games, in which two bots may each use two seconds.
    unknown = {"worker_seconds": pytest.approx(8000, rel=0.01), "hours": None, "measured": False}
    assert estimate() == unknown | {"workers": 0}
    refused(budget(client, organiser, hours=1), 409, "no worker is running")
    add_workers(database, 2)
    # A bot takes 3 s to load and 0.1 s a deal, and the referee 0.2 s a deal.
    practise(database, 10, each_bot=4, referee=None)
    practise(database, 100, each_bot=13, referee=20)
    assert estimate()["worker_seconds"] == pytest.approx(10 * 46, rel=0.01)
    assert estimate()["hours"] * 3600 == pytest.approx(5 * 46, rel=0.06)

    fitted = budget(client, organiser, hours=0.05).json
    assert 0.04 < fitted["estimate"]["hours"] <= 0.05
    assert fitted["rounds"]
    more = budget(client, organiser, final_deals=fitted["final_deals"] + 1).json
    assert more["estimate"]["hours"] > 0.05
    ample = budget(client, organiser, hours=8).json
    assert (ample["final_deals"], ample["rounds"], ample["final"]["matches"]) == (400, [], 10)
    refused(budget(client, organiser, hours=1e-5), 422, "no final fits")


@on_sqlite
def test_the_budget_changes_until_the_final_begins(client, database, settings, organiser):
    refused(create(client, organiser, final_deals=1), 422, "final_deals is 2 to")
    assert create(client, organiser, final_deals=8).json["final_deals"] == 8
    refused(budget(client, organiser, hours=1), 409, "at least 2 entries")
    fill(database, 3)
    for body in ({}, {"hours": 1, "final_deals": 9}):
        refused(budget(client, organiser, **body), 422, "either final_deals")
    for hours in (0, -1, 10**400, float("nan")):
        refused(budget(client, organiser, hours=hours), 422, "hours must be above 0")
    edited = client.post(f"{CONTEST}/terms", headers=organiser, json={"final_deals": 9})
    assert edited.json["final_deals"] == 9
    sign_in(client, "boss")
    assert "must be a number" in submit(client, "/contests/1/budget", hours="soon").text
    assert submit(client, "/contests/1/budget", final_deals="").status_code == 303
    assert "There is no budget" in client.get("/contests/1/settings").text
    pass_deadline(database)
    run_final(database, settings)
    refused(budget(client, organiser, final_deals=9), 409, "its budget stands")
    assert client.get("/contests/1/rounds").status_code == 404


@pytest.mark.slow
def test_each_round_waits_for_the_last_and_stays_sealed(client, database, settings, organiser):
    def progress():
        return [each["finished"] for each in client.get(CONTEST).json["rounds"]]

    create(client, organiser, seats=3, final_deals=4)
    fill(database, 6)
    pass_deadline(database)
    twice_at_once(advance_finals, database, settings)
    unlucky, other = waiting_matches(database)
    finish(database, other)
    twice_at_once(advance_finals, database, settings)
    assert (waiting_matches(database), progress()) == ([unlucky], [1, 0, 0, 0])
    set_aside(database, unlucky)
    run_final(database, settings)
    assert "Round 4" in client.get("/contests/1").text
    assert client.get("/contests/1/rounds").status_code == 409
    assert client.get(f"{CONTEST}/matches").json["items"] == []

    client.post(f"{CONTEST}/resume", headers=organiser)
    run_final(database, settings)
    assert progress() == [2, 2, 2, 2]
    with database.read() as session:
        assert len(set(session.scalars(select(StoredMatch.seed)))) == 8
    rows = client.get(f"{CONTEST}/results").json["items"]
    assert sum(row["deals"] for row in rows) == 4 * 6
    # The made-up results pay each bot its id.
    assert len({row["mean_payoff"] - int(row["entrant"][1:]) for row in rows}) == 1
    page = client.get("/contests/1/rounds?round=99").text
    shown = page.partition("<section>")[2]
    assert shown.split('data-entrant="')[1].startswith(rows[0]["entrant"])
