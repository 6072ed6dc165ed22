"""What the board says besides Elo, and the pausing of a bot that keeps fouling."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import delete, select

from ladder.jobs.models import Job
from ladder.matches.models import Entry
from ladder.ratings.planner import Planner
from ladder.ratings.standings import refit
from referee.match import Foul
from tests.api.site import API, refused, sign_in, sign_up, submit
from tests.stored import EXPERT, GREEDY, RANDOM, activate, add_version, finish, queue

CRASH = Foul(0, 0, 0, "crash", "game")


def board(client, database):
    refit(database, "rummy")
    entries = client.get(f"{API}/games/rummy/leaderboard").json["entries"]
    return {entry["bot_id"]: entry for entry in entries}


def opponents(client, bot):
    items = client.get(f"{API}/bots/{bot}/opponents").json["items"]
    return {item["bot_id"]: (item["wins"], item["draws"], item["losses"]) for item in items}


def play(database, *bots, deals=10, fouls=()):
    finish(database, queue(database, bots, deals)[0], fouls)


def planned_bots(database, settings):
    with database.write() as session:
        session.execute(delete(Job))
    Planner(database, settings).step()
    with database.read() as session:
        return set(session.scalars(select(Entry.bot_id).join(Job, Job.match_id == Entry.match_id)))


def test_ties_and_provisional_ratings_are_marked(client, database):
    assert {(e["rank"], e["tied"], e["provisional"]) for e in board(client, database).values()} == {
        (1, True, True)
    }
    play(database, GREEDY, EXPERT, deals=200)
    play(database, RANDOM, GREEDY, deals=99)
    entries = board(client, database)
    assert (entries[EXPERT]["rank"], entries[EXPERT]["tied"]) == (1, False)
    assert [entries[bot]["provisional"] for bot in (RANDOM, GREEDY, EXPERT)] == [True, False, False]


def test_a_house_bot_that_has_not_played_shows_no_rank_and_comes_last(client, database):
    page = client.get("/games/rummy").text
    assert (page.count("has not played yet"), page.count('class="number elo"')) == (4, 0)
    assert 'id="rating"' not in client.get(f"/bots/{EXPERT}").text
    play(database, RANDOM, GREEDY, deals=200)
    entries = board(client, database)
    assert list(entries)[:2] == [GREEDY, RANDOM]
    assert [entry["rank"] for entry in entries.values()] == [1, 2, 3, 3]
    page = client.get("/games/rummy").text
    assert (page.count("has not played yet"), page.count(">=")) == (2, 0)


def test_head_to_head_fouls_and_cpu_add_up_when_results_land_at_once(client, database):
    matches = [queue(database, (EXPERT, GREEDY))[0] for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda match: finish(database, match, [CRASH]), matches))
    play(database, RANDOM, EXPERT, RANDOM, fouls=[CRASH])
    assert opponents(client, GREEDY) == {EXPERT: (4, 0, 36)}
    assert opponents(client, EXPERT) == {GREEDY: (36, 0, 4), RANDOM: (19, 0, 0)}
    entries = board(client, database)
    assert [entries[bot]["foul_rate"] for bot in (RANDOM, GREEDY, EXPERT)] == [1 / 20, 0, 4 / 50]
    assert entries[EXPERT]["cpu_seconds_per_deal"] == 0.0001
    assert not entries[EXPERT]["paused"]  # It fouled four times in a row, but is a house bot.
    assert "It lost 8% of its rated deals" in client.get(f"/bots/{EXPERT}").text
    refused(client.get(f"{API}/bots/999/opponents"), 404, "no bot 999")


def test_a_late_result_counts_for_the_version_that_played(client, database, settings):
    first = activate(database, add_version(database, settings))
    late, _ = queue(database, (first, GREEDY))
    second = activate(database, add_version(database, settings))
    finish(database, late)
    assert not {first, second} & board(client, database).keys()
    old, new = (client.get(f"{API}/bots/{bot}").json for bot in (first, second))
    assert (old["status"], old["rating"]["deals"], old["rating"]["rank"]) == ("retired", 10, None)
    assert old["rating"]["elo"] > 1500
    assert (new["rating"], new["foul_rate"]) == (None, None)
    assert opponents(client, GREEDY) == {first: (0, 0, 10)}


@pytest.mark.slow
def test_a_bot_that_keeps_fouling_is_paused_until_resumed_or_replaced(client, database, settings):
    ada, bob = sign_up(client, "ada"), sign_up(client, "bob")
    bot = activate(database, add_version(database, settings))
    path = f"{API}/bots/{bot}"
    for fouls in ([CRASH], [CRASH], [], [CRASH], [CRASH]):
        play(database, bot, GREEDY, fouls=fouls)
    refused(client.post(f"{path}/resume", headers=ada), 409, "not paused")
    play(database, bot, GREEDY, fouls=[CRASH])

    own, public = client.get(path, headers=ada).json, client.get(path, headers=bob).json
    assert "3 rated matches in a row, last in match 6 (crash)" in own["pause_reason"]
    assert (public["status"], public["paused"], public["pause_reason"]) == ("active", True, None)
    assert board(client, database)[bot]["paused"]
    assert bot not in planned_bots(database, settings)
    assert "in a row" not in client.get(f"/bots/{bot}").text
    sign_in(client, "ada")
    assert "in a row" in client.get(f"/bots/{bot}").text

    refused(client.post(f"{path}/resume", headers=bob), 403, "owner")
    assert submit(client, f"/bots/{bot}/resume").status_code == 303
    assert bot in planned_bots(database, settings)
    for paused in (False, False, True):
        play(database, bot, GREEDY, fouls=[CRASH])
        assert client.get(path).json["paused"] == paused
    assert activate(database, add_version(database, settings)) in planned_bots(database, settings)


def test_a_bot_keeps_its_place_until_its_new_version_has_a_result(client, database, settings):
    def listed():
        return {e["bot_id"] for e in client.get(f"{API}/games/rummy/leaderboard").json["entries"]}

    old = activate(database, add_version(database, settings))
    play(database, old, GREEDY)
    others = set(board(client, database)) - {old}
    unplayed = activate(database, add_version(database, settings))
    assert listed() == set(board(client, database)) == others | {old}
    new = activate(database, add_version(database, settings))
    assert listed() == set(board(client, database)) == others | {old}
    add_version(database, settings)  # It never passes its check.
    assert "Version 3 of" in client.get("/users/ada/rummy/mine").text
    play(database, new, GREEDY)
    assert set(board(client, database)) == others | {new}
    assert unplayed not in listed()
