"""A topic's mark changes when its page should, and only a signed address is followed."""

from api.live.topics import GONE, KINDS, events_address, read_marks, topics_at
from ladder.accounts.accounts import set_role
from ladder.contests.finals import advance_finals
from tests.api.site import on_sqlite, sign_up
from tests.contests.test_contests import create, fill
from tests.stored import activate, add_version, finish, pass_deadline, waiting_matches


def mark(database, kind, number):
    with database.engine.connect() as connection:
        return read_marks(connection, kind, [number])[number]


def test_what_does_not_exist_is_gone(database):
    assert {mark(database, kind, 999) for kind in KINDS} == {GONE}


def test_a_bots_mark_changes_with_its_check(database, settings):
    bot = add_version(database, settings)
    before = mark(database, "bot", bot)
    assert mark(database, "bot", bot) == before
    activate(database, bot)
    assert mark(database, "bot", bot) != before


def test_a_contests_mark_changes_with_each_match_of_its_final(client, database, settings):
    organiser = sign_up(client, "boss")
    set_role(database, "boss", "organiser", held=True)
    create(client, organiser)
    fill(database, 3)
    marks = [mark(database, "contest", 1)]
    pass_deadline(database)
    advance_finals(database, settings)
    for match_id in waiting_matches(database):
        marks.append(mark(database, "contest", 1))
        finish(database, match_id)
    marks.append(mark(database, "contest", 1))
    assert len(set(marks)) == len(marks) > 2


@on_sqlite
def test_an_address_names_only_the_topics_that_it_was_made_for(app):
    with app.app_context():
        address, key = events_address(contest=3, bot=7, table=None), app.config["SECRET_KEY"]
    assert topics_at(address, key) == [("contest", 3), ("bot", 7)]
    for forged in (address.replace("bot-7", "bot-8"), address.partition(".")[0], address + "x"):
        assert topics_at(forged, key) == []
    assert topics_at(address, "another key") == []
