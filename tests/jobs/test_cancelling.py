"""Cancelling, and what users and admins see of the queue."""

import pytest
from sqlalchemy import select

from ladder.accounts.accounts import set_role
from ladder.admin import moderation
from ladder.duels.duels import advance_duels
from ladder.jobs import processes, shares
from ladder.jobs.models import Job
from ladder.matches.models import SEALED, StoredMatch
from tests.api.site import API, refused, sign_in, sign_up, submit, upload
from tests.stored import act, activate, add_version, finish, queue, waiting_matches


@pytest.fixture
def ada(client):
    return sign_up(client, "ada")


@pytest.fixture
def admin(client, database):
    headers = sign_up(client, "root")
    set_role(database, "root", "admin", held=True)
    return headers


def challenge(client, who, bots=(1, 2), deals=10_000):
    terms = {"game": "rummy", "bots": bots, "deals": deals}
    return f"/matches/{client.post(f'{API}/matches', headers=who, json=terms).json['id']}"


def duel(client, who, new=1):
    return (
        f"/duels/{client.post(f'{API}/duels', headers=who, json={'new': new, 'old': 2}).json['id']}"
    )


def state(client, who, path):
    found = client.get(API + path, headers=who).json
    return found["status"], found["cancelled"]


@pytest.mark.slow
@pytest.mark.parametrize("start", [challenge, duel])
def test_its_owner_or_an_admin_cancels_it_and_that_is_no_failure(
    client, database, settings, ada, admin, start
):
    for who, reason in [(ada, "whoever asked for it"), (admin, "an admin")]:
        path = start(client, ada)
        assert not state(client, ada, path)[1]
        for _ in range(2):
            found = client.post(f"{API}{path}/cancel", headers=who).json
            assert (found["status"], found["cancelled"]) == ("failed", True)
            assert found["error"] == f"{reason} cancelled it"
    advance_duels(database, settings)
    assert act(database, moderation.retry_failed) == 0
    assert waiting_matches(database) == []
    metrics = client.get("/metrics").text
    assert 'cardhall_matches{status="failed"} 0.0' in metrics
    assert 'cardhall_matches{status="cancelled"} 2.0' in metrics
    sign_in(client, "root")
    assert "set aside" not in client.get("/admin").text


@pytest.mark.slow
@pytest.mark.parametrize("start", [challenge, duel])
def test_its_page_cancels_it(client, ada, start):
    path = start(client, ada)
    sign_in(client, "ada")
    for page in (path, "/queue"):
        assert f'action="{path}/cancel"' in client.get(page).text
    assert submit(client, f"{path}/cancel").location == path
    page = client.get(path).text
    assert ">cancelled<" in page
    assert "/cancel" not in page


@pytest.mark.slow
def test_what_cannot_be_cancelled_is_refused_with_the_cause(client, database, settings, ada, admin):
    bo = sign_up(client, "bo")
    bot = activate(database, add_version(database, settings, "bo"))
    for path in (challenge(client, ada, (bot, 2)), duel(client, ada, bot)):
        refused(client.post(f"{API}{path}/cancel", headers=bo), 403, "only an admin, or whoever")
    path = challenge(client, ada, deals=1)
    finish(database, int(path.split("/")[-1]))
    refused(client.post(f"{API}{path}/cancel", headers=ada), 409, "has finished already")
    final, _ = queue(database)
    act(database, lambda session: setattr(session.get(StoredMatch, final), "visibility", SEALED))
    refused(client.post(f"{API}/matches/{final}/cancel", headers=admin), 409, "part of a contest")
    assert len(waiting_matches(database)) == 3


def test_cancelling_a_block_cancels_its_duel(client, ada):
    path = duel(client, ada)
    (block,) = client.get(API + path, headers=ada).json["matches"]
    client.post(f"{API}/matches/{block}/cancel", headers=ada)
    assert state(client, ada, path) == ("failed", True)


def test_suspending_a_user_cancels_their_work_and_nobody_elses(client, database, ada):
    bo = sign_up(client, "bo")
    theirs, other = [challenge(client, ada), duel(client, ada)], challenge(client, bo)
    bot = upload(client, ada).json["id"]
    with database.write() as session:
        moderation.suspend(session, user := moderation.get_user(session, "ada"))
        user.suspended = False
    assert [state(client, ada, path) for path in theirs] == [("failed", True)] * 2
    assert "suspended" in client.get(f"{API}/bots/{bot}", headers=ada).json["error"]
    left = act(database, lambda session: session.scalars(select(Job.match_id)).all())
    assert [f"/matches/{match}" for match in left] == [other]


@pytest.mark.slow
def test_disabling_a_bot_cancels_its_matches_and_duels(client, database, settings, ada):
    bot = activate(database, add_version(database, settings))
    paths = [challenge(client, ada, (bot, 2)), duel(client, ada, bot)]
    act(database, moderation.disable_bot, bot, "")
    advance_duels(database, settings)
    assert [state(client, ada, path) for path in paths] == [("failed", True)] * 2


def test_a_user_sees_their_own_work_and_how_long_it_will_take(client, database, ada):
    def seconds():
        items = client.get(f"{API}/queue", headers=ada).json["items"]
        return [each["seconds_left"] for each in items]

    for who in (ada, ada, sign_up(client, "bo")):
        challenge(client, who)
    with database.write() as session:
        for job, left in zip(
            session.scalars(select(Job).order_by(Job.id)), (100, 10, 50), strict=True
        ):
            job.seconds_left = left
    assert seconds() == [None, None]
    act(database, processes.report, "one", "a worker", processes.WORKER, 60)
    # The short one shares with the long one, and both with the other user.
    assert seconds() == [10 + 10 + 20, 100 + 10 + 50]


def test_an_admin_sees_who_uses_the_workers(client, database, ada, admin):
    path = challenge(client, ada)
    for share, seconds in [("ladder rummy", 5), ("user 2", 3000), ("user 2", 725)]:
        act(database, shares.charge, share, seconds)
    sign_in(client, "root")
    page = client.get("/admin").text
    assert page.index('>ada<td class="number">1:02:05') < page.index("the rummy ladder")
    assert f'action="{path}/cancel"' in page
