"""A worker lists an upload's files, and the owner's pages show that listing."""

import gzip
import html
import re
from contextlib import closing

import pytest
from sqlalchemy import select, update

from ladder.accounts.erasure import delete_account
from ladder.bots.listings import (
    get_listing,
    queue_listing_job,
    store_listing,
    unlisted_bots,
)
from ladder.bots.models import Bot
from ladder.jobs.models import Job
from ladder.storage import backup
from ladder.storage.database import Database
from referee.bots.limits import Limits
from referee.games import get_game
from tests.api.site import on_sqlite, sign_in, sign_up, upload
from tests.archives import zipped
from tests.commands import PLAIN_BOT
from tests.old_database import FOLDER
from tests.stored import act, add_version, queue, work
from worker.queue.listings import list_upload
from worker.queue.scheduler import Scheduler
from worker.runtimes.registry import RUNTIMES

pytestmark = pytest.mark.usefixtures("cheap_passwords")


def texts(page):
    return [
        html.unescape(text)
        for text in re.findall(r"(?s)<(?:pre class|textarea)[^>]*>\n(.*?)</", page)
    ]


@pytest.mark.parametrize(
    ("filename", "content", "files", "language"),
    [
        ("wide.py", "é = (\r\n".encode("utf-16"), [("wide.py", 16, "é = (\n")], "python"),
        ("bot.cpp", b"int x;", [("bot.cpp", 6, "int x;")], None),
        ("cut.zip", zipped({"bot.py": "#"})[:-9], [], None),
        ("bomb.zip", zipped({"bot.py": "#" * 9_000_000}), [], None),
        (
            "c.zip",
            zipped({"a/p.c": "int x;", "a/p.h": "", "a/w.bin": b"\0\0\0\1\2", ".git/x": "x"}),
            [("a/p.c", 6, "int x;"), ("a/p.h", 0, ""), ("a/w.bin", 5, None)],
            "c",
        ),
        ("two.zip", zipped({"a.c": "a", "b.c": "b"}), [("a.c", 1, "a"), ("b.c", 1, "b")], "c"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_listed(filename, content, files, language):
    listing, found = list_upload(filename, content, Limits())
    assert (list(listing.files), found) == (files, language)


@pytest.mark.parametrize("coding", ["hex", "rot13", "idna", "utf-7", "unicode_escape", "nothing"])
def test_a_data_file_with_an_odd_coding_line_is_listed(coding):
    notes = f"# coding: {coding}\n+2AA- \\ud800 \xff".encode("latin-1")
    listing, _ = list_upload("a.zip", zipped({"bot.py": "#", "notes.txt": notes}), Limits())
    assert b"notes.txt" in listing.dump()


@pytest.mark.slow
@on_sqlite
def test_the_pages_show_the_listing_to_the_owner_alone(client, database, settings):
    ada = sign_up(client, "ada")
    sign_up(client, "bob")
    files = {"p/bot.py": f"import helper\n{PLAIN_BOT}", "p/helper.py": "\n# <b>\n1 / 0\n"}
    first = upload(client, ada, zipped(files), "p.zip").json["id"]
    second = upload(
        client, ada, zipped(files | {"p/helper.py": "", "p/w": b"\0\0\0\1\2"}), "p.zip"
    ).json["id"]
    sign_in(client, "ada")
    for address in (f"/bots/{first}/code", f"/bots/{second}/code?against={first}"):
        assert "yet to open" in client.get(address).text
    work(database, settings)

    rejected = client.get(f"/bots/{first}").text
    assert 'data-path="p/helper.py" data-line="3"' in rejected
    assert files["p/helper.py"] in texts(rejected)
    assert "# <b>" not in rejected
    assert texts(client.get(f"/bots/{first}/code?file=p/bot.py").text) == [files["p/bot.py"]]
    assert client.get(f"/bots/{second}/code?file=p/w").status_code == 404
    changes = client.get(f"/bots/{second}/code?against={first}").text
    assert texts(changes) == [files["p/helper.py"], ""]
    assert "added; it is not text" in changes

    sign_in(client, "bob")
    assert "helper" not in client.get(f"/bots/{first}?file=p/helper.py").text
    assert client.get(f"/bots/{first}/code?file=p/helper.py").status_code == 403


@pytest.mark.slow
@on_sqlite
def test_only_a_bot_that_can_run_in_process_is_offered_trusted(client, database, settings):
    ada = sign_up(client, "ada")
    sign_in(client, "ada")
    source = RUNTIMES["c"].starter(get_game("rummy"), "player.c")
    in_c = upload(client, ada, zipped({"player.c": source}), "player.zip", name="c").json["id"]
    in_python = upload(client, ada, zipped({"bot.py": PLAIN_BOT}), "bot.zip").json["id"]
    work(database, settings)
    match, _ = queue(database, (in_c, in_python), deals=1)
    work(database, settings)
    commands = client.get(f"/matches/{match}/game").json["commands"]
    assert [each["command"].endswith(" --trusted") for each in commands] == [False, True]


@on_sqlite
def test_the_editor_offers_the_starters_of_the_game(client):
    sign_up(client, "ada")
    sign_in(client, "ada")
    assert 'href="?language=c"' in client.get("/games/rummy/editor").text
    assert "?language=" not in client.get("/games/dice/editor").text
    assert "#include" in client.get("/games/rummy/editor?language=c").text
    assert client.get("/games/rummy/starter?language=c").mimetype == "text/x-c"
    assert client.get("/games/rummy/starter").mimetype == "text/x-python"


@pytest.mark.slow
def test_an_old_backup_gets_its_listings_unasked(settings, tmp_path):
    file = tmp_path / "old.db"
    file.write_bytes(gzip.decompress((FOLDER / "0001.db.gz").read_bytes()))
    with closing(Database(settings)) as database:
        backup.restore(database, file)
        more = [add_version(database, settings) for _ in range(12)]  # More than one job's worth.
        with database.write() as session:
            session.execute(update(Bot).where(Bot.id.in_(more)).values(status="rejected"))
            old = session.scalars(unlisted_bots()).all()
            states = select(Bot.id, Bot.status, Bot.error).where(Bot.id.in_(old)).order_by(Bot.id)
            before = session.execute(states).all()
        assert set(old) > set(more)
        Scheduler(settings)._tidy()
        act(database, queue_listing_job)
        with database.read() as session:
            assert (
                len(
                    session.scalars(
                        select(Job).where(Job.queue == "checks", Job.bot_id.is_(None))
                    ).all()
                )
                == 1
            )
        while work(database, settings):
            pass
        with database.read() as session:
            assert session.execute(states).all() == before
            for bot in session.scalars(select(Bot).where(Bot.id.in_(old))):
                (listed,) = get_listing(session, bot.id).files
                assert (bot.language, listed.text.encode()) == ("python", bot.upload.content)


def test_deleting_an_account_deletes_the_listing_for_good(database, settings):
    listed, in_progress = add_version(database, settings), add_version(database, settings)
    listing, language = list_upload("bot.py", b"secret = 1", Limits())
    act(database, store_listing, listed, listing, language)
    act(database, lambda session: delete_account(session, session.get(Bot, listed).owner_id))
    act(database, store_listing, in_progress, listing, language)
    for bot in (listed, in_progress):
        assert not act(database, get_listing, bot).files
