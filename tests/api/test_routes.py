"""The routes' rules and refusals, on both databases, with no worker to race against."""

import re

from sqlalchemy import select

from ladder.accounts.models import Token, User
from ladder.bots.models import Bot
from tests.api.site import API, refused, sign_up, upload
from tests.commands import PLAIN_BOT
from tests.servers import PASSWORD


def test_passwords_and_tokens_are_stored_hashed(client, database):
    token = sign_up(client, "Ada")["Authorization"].split()[1]
    with database.read() as session:
        assert session.scalar(select(User).where(User.name == "Ada")).password_hash[:7] == "scrypt:"
        assert token[3:] not in session.scalar(select(Token.sha256))
    again = client.post(f"{API}/tokens", json={"name": "ada", "password": PASSWORD})
    assert upload(client, {"Authorization": f"Bearer {again.json['token']}"}).status_code == 202
    for name, password in [("Ada", "wrong one"), ("house", ""), ("\0", PASSWORD)]:
        refused(
            client.post(f"{API}/tokens", json={"name": name, "password": password}), 401, "wrong"
        )


def test_bad_accounts_are_refused(client):
    sign_up(client, "Ada")
    for body, status, cause in [
        ({"name": "ＡDA", "password": PASSWORD}, 409, "taken"),
        ({"name": "House", "password": PASSWORD}, 409, "house bots"),
        ({"name": "a/b", "password": PASSWORD}, 422, "letters, digits"),
        ({"name": "a\0", "password": PASSWORD}, 422, "letters, digits"),
        ({"name": "bob", "password": "short"}, 422, "8 to 256"),
        ({"name": "bob", "password": "\ud800" * 9}, 422, "password"),
        ({"name": "bob"}, 422, "password: Field required"),
        ([], 422, "the body"),
    ]:
        refused(client.post(f"{API}/users", json=body), status, cause)
    refused(client.post(f"{API}/users", data="{"), 400, "JSON")
    refused(client.post(f"{API}/users", data="[" * 50_000), 400, "JSON")
    refused(client.post(f"{API}/users", data=" " * 100_000), 413, "too large")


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


def test_an_unfinished_match_gives_nothing_away(client):
    ada = sign_up(client, "ada")
    terms = {"game": "rummy", "bots": [1, 2], "seed": "top secret"}
    queued = client.post(f"{API}/matches", headers=ada, json=terms)
    assert (queued.status_code, queued.json["status"]) == (202, "queued")
    path = f"/matches/{queued.json['id']}"
    for address in (API + path, f"{API}/matches?bot=1", path, "/bots/1"):
        answer = client.get(address, headers=ada)
        assert (answer.status_code, "top secret" in answer.text) == (200, False)
    refused(client.get(f"{API}{path}/record", headers=ada), 409, "queued")
    refused(client.post(f"{API}{path}/rerun", headers=ada), 409, "queued")


def test_bad_challenges_are_refused(client):
    ada = sign_up(client, "ada")
    unchecked = upload(client, ada).json["id"]
    for change, status, cause in [
        ({"game": "poker"}, 422, "unknown game"),
        ({"bots": [1]}, 422, "rummy seats 2 to 7 bots, but 1 was given"),
        ({"bots": [1, 999]}, 404, "no bot 999"),
        ({"bots": [1, 10**30]}, 422, "bots"),
        ({"bots": [1, 4]}, 422, "not rummy"),
        ({"bots": [1, unchecked]}, 409, "checking"),
        ({"deals": 0}, 422, "1 to 10,000 deals"),
        ({"deals": 10_001}, 422, "1 to 10,000 deals"),
        ({"seed": "a\0"}, 422, "printable"),
        ({"seed": 1.5}, 422, "seed"),
        ({"options": {"jokers": 2}}, 422, "no option 'jokers'"),
        ({"deal": 5}, 422, "deal: Extra inputs"),
    ]:
        terms = {"game": "rummy", "bots": [1, 2], **change}
        refused(client.post(f"{API}/matches", headers=ada, json=terms), status, cause)
    assert client.get(f"{API}/matches").json["items"] == []


def test_lists_are_paged(client):
    ada = sign_up(client, "ada")
    for bots in ([1, 2], [1, 3], [2, 3], [1, 1]):
        client.post(f"{API}/matches", headers=ada, json={"game": "rummy", "bots": bots})
    first = client.get(f"{API}/matches?bot=1&per_page=2").json
    second = client.get(first["next"]).json
    assert [match["id"] for match in first["items"] + second["items"]] == [4, 2, 1]
    assert second["next"] is None
    board = client.get(f"{API}/games/rummy/leaderboard?per_page=2").json
    assert len(board["entries"]) == 2
    assert len(client.get(board["next"]).json["entries"]) == 1


def test_wrong_addresses_name_the_cause(client):
    refused(client.get(f"{API}/bots/999"), 404, "no bot 999")
    refused(client.get(f"{API}/matches/{10**30}"), 404, "nothing at")
    refused(client.get(f"{API}/games/po%00ker/leaderboard"), 404, "unknown game")
    refused(client.get(f"{API}/matches?page=0"), 422, "page")
    refused(client.delete(f"{API}/users"), 405, "DELETE")
    for path in ["/bots/999", "/matches/9", "/games/poker", "/users/a%00/rummy/b", "/no/such"]:
        answer = client.get(path)
        assert (answer.status_code, "Not found" in answer.text) == (404, True)
    assert client.get("/users/house/rummy/%00").status_code == 404
    assert client.get("/games/rummy?page=x").status_code == 422
    assert client.get("/healthz").json == {"status": "ok"}


def test_forms_need_their_token_and_lead_nowhere_else(client):
    form = {"name": "ada", "password": PASSWORD}
    assert client.post("/signup", data=form).status_code == 400
    token = re.search(r'name="csrf_token" value="(.+?)"', client.get("/signup").text)[1]
    answer = client.post("/signup?next=//elsewhere.example", data={**form, "csrf_token": token})
    assert (answer.status_code, answer.location) == (303, "/")
    refused(upload(client, {}), 401, "Bearer")  # The cookie counts for nothing on the JSON routes.


def test_the_specification_covers_every_json_route(client):
    specification = client.get(f"{API}/openapi.json").json
    rules = {
        re.sub(r"<(?:int:)?(\w+)>", r"{\1}", r.rule)
        for r in client.application.url_map.iter_rules()
    }
    assert specification["openapi"].startswith("3.1")
    assert {*specification["paths"], f"{API}/openapi.json"} == {r for r in rules if API in r}
