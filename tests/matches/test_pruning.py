"""Dropping the records of old matches."""

from sqlalchemy import select, update

from api.app import create_app
from ladder.accounts import accounts
from ladder.bots.models import Bot
from ladder.matches.matches import rerun
from ladder.matches.models import StoredMatch, StoredRecord
from ladder.matches.pruning import prune
from ladder.ratings.totals import read_totals
from tests.api.permissions import create_sample_data
from tests.api.site import API, on_sqlite, refused
from tests.servers import PASSWORD
from tests.stored import act, finish, queue, work


def test_pruning_drops_only_the_records_of_old_ladder_matches(database, settings):
    old, unrated, recent = (queue(database)[0] for _ in range(3))
    create_sample_data(database, settings)
    with database.read() as session:
        practising = session.scalars(select(Bot.id).where(Bot.contest_id == 1)).all()
    practice = queue(database, practising[:2])[0]
    for match in (old, unrated, recent, practice):
        finish(database, match)
    with database.write() as session:
        session.execute(
            update(StoredMatch)
            .where(StoredMatch.id.in_([old, unrated, practice]))
            .values(finished_at=1)
        )
        session.get(StoredMatch, unrated).rated = False
    totals = list(act(database, read_totals, "rummy"))
    assert (prune(database, 30), prune(database, 30)) == (1, 0)
    with database.read() as session:
        kept = set(session.scalars(select(StoredRecord.match_id)))
        assert kept & {old, unrated, recent, practice} == {unrated, recent, practice}
        assert list(read_totals(session, "rummy")) == totals
    client = create_app(settings).test_client()
    refused(client.get(f"{API}/matches/{old}/record"), 404, "dropped its record")
    page = client.get(f"/matches/{old}")
    assert (page.status_code, "no longer kept" in page.text) == (200, True)


@on_sqlite
def test_a_rerun_of_a_pruned_match_is_judged_by_its_digest(database, settings):
    ada = accounts.sign_up(database, "ada", PASSWORD)
    finish(database, made_up := queue(database, deals=1)[0])
    played = queue(database, deals=1)[0]
    work(database, settings)
    assert prune(database, -1) == 2
    with database.write() as session:
        reruns = [rerun(session, ada, session.get(StoredMatch, m)).id for m in (made_up, played)]
    work(database, settings)
    with database.read() as session:
        differences = [session.get(StoredMatch, match).difference for match in reruns]
    assert differences == ["the moves differ, but the old record was pruned", None]
