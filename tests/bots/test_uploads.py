"""Uploading bots, and which version of a bot plays."""

import io

from sqlalchemy import update

from ladder.bots import bots
from ladder.bots.models import Bot, Upload
from ladder.ratings.standings import refit
from referee.bots.limits import Limits
from referee.bots.uploads import open_upload
from tests.api.site import API, refused, sign_up, upload
from tests.commands import PLAIN_BOT
from tests.stored import GREEDY, act, activate, add_version


def test_source_goes_to_its_owner_alone_byte_for_byte(client):
    ada, bob = sign_up(client, "ada"), sign_up(client, "bob")
    content = PLAIN_BOT.encode("utf-16")
    bot = upload(client, ada, content, "../bots/mön!.py", name="").json
    assert (bot["name"], bot["version"], bot["status"]) == ("mön", 1, "checking")
    path = f"{API}/bots/{bot['id']}/source"
    assert client.get(path, headers=ada).data == content
    refused(client.get(path, headers=bob), 403, "owner")
    refused(client.get(path), 401, "Bearer")
    refused(client.get(path, headers={"Authorization": "Bearer stale"}), 401, "not valid")
    assert client.get(f"/bots/{bot['id']}/source").status_code == 401
    refused(client.post(f"{API}/bots/{bot['id']}/retire", headers=bob), 403, "owner")


def test_bad_uploads_are_refused(client, settings):
    ada = sign_up(client, "ada")
    refused(upload(client, {}), 401, "account")
    refused(upload(client, ada, game="rumy"), 422, "did you mean rummy")
    refused(upload(client, ada, name="house:greedy"), 422, "a bot's name")
    refused(upload(client, ada, file="not a file"), 422, "file")
    for extra in (1, 10**6):
        refused(upload(client, ada, b"#" * (settings.limits.upload_bytes + extra)), 413, "2 MiB")
    assert upload(client, ada, b"#" * settings.limits.upload_bytes).json["version"] == 1


def test_an_owner_has_three_active_bots_and_may_retire_one(client, database):
    ada = sign_up(client, "ada")
    ids = [upload(client, ada, name=name).json["id"] for name in "abc"]
    refused(upload(client, ada, name="d"), 409, "a, b, c")
    assert upload(client, ada, name="b").json["version"] == 2
    refused(client.post(f"{API}/bots/{ids[0]}/retire", headers=ada), 409, "checking")
    with database.write() as session:
        session.get(Bot, ids[0]).status = "active"
    assert client.post(f"{API}/bots/{ids[0]}/retire", headers=ada).json["status"] == "retired"
    assert upload(client, ada, name="d").status_code == 202


def test_the_newest_accepted_version_plays_whichever_check_ends_first(database, settings):
    ids = [add_version(database, settings) for _ in range(3)]
    for bot in (ids[0], ids[2], ids[1]):
        activate(database, bot)
    with database.read() as session:
        assert [session.get(Bot, bot).status for bot in ids] == ["retired", "retired", "active"]


def test_a_house_bot_whose_source_changed_becomes_a_new_version(database):
    act(
        database,
        lambda s: s.execute(
            update(Bot).where(Bot.id == GREEDY).values(sha256="older", fingerprint="older")
        ),
    )
    bots.add_house_bots(database)
    bots.add_house_bots(database)
    with database.read() as session:
        newer, older = session.scalars(bots.versions(1, "rummy", "house:greedy"))
        assert (older.status, newer.status) == ("retired", "active")
        assert session.get(Upload, GREEDY) is not None
    assert refit(database, "rummy").anchor == newer.id


def test_several_files_make_one_bot_whatever_their_fields(client):
    ada, files = (
        sign_up(client, "ada"),
        {"mine.py": PLAIN_BOT.encode(), "a.txt": b"", "b.txt": b"1"},
    )
    first, second, third = ((io.BytesIO(data), name) for name, data in files.items())
    form = {"game": "rummy", "file": [first, second], "weights": third}
    bot = client.post(f"{API}/bots", data=form, headers=ada).json
    source = client.get(f"{API}/bots/{bot['id']}/source", headers=ada).data
    assert (bot["name"], open_upload("mine.zip", source, Limits()).files) == ("mine", files)
