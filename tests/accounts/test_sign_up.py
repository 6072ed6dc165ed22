"""Signing up, and how passwords and tokens are stored."""

import re
from html import unescape
from urllib.parse import quote

from sqlalchemy import select
from werkzeug.security import generate_password_hash

from ladder.accounts import accounts
from ladder.accounts.models import Token, User
from tests.api.site import API, on_sqlite, refused, sign_up, submit, upload
from tests.servers import PASSWORD


def test_passwords_and_tokens_are_stored_hashed(client, database, monkeypatch):
    monkeypatch.setattr(accounts, "generate_password_hash", generate_password_hash)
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


def test_forms_need_their_token_and_lead_nowhere_else(client):
    form = {"name": "ada", "password": PASSWORD}
    assert client.post("/signup", data=form).status_code == 400
    token = re.search(r'name="csrf_token" value="(.+?)"', client.get("/signup").text)[1]
    answer = client.post("/signup?next=//elsewhere.example", data={**form, "csrf_token": token})
    assert (answer.status_code, answer.location) == (303, "/")
    refused(upload(client, {}), 401, "Bearer")  # The cookie counts for nothing on the JSON routes.


@on_sqlite
def test_signing_in_leads_back_to_any_page_of_this_site_and_no_other(client):
    sign_up(client, "ada")
    for wanted in ("/\\a.example", "/\t/a.example", "https://a.example", "a.example", ""):
        answer = submit(client, f"/login?next={quote(wanted)}", name="ada", password=PASSWORD)
        assert answer.location == "/"
    submit(client, "/logout")
    for wanted in ("/tables?game=tarot", "/games/rummy?q=a%26b", "/duels?new=1&old=2"):
        link = re.search(r'href="(/login[^"]*)"', client.get(wanted).text)[1]
        other = re.search(r'class="join" href="([^"]*)"', client.get(unescape(link)).text)[1]
        assert other == link.replace("login", "signup")
        assert submit(client, unescape(link), name="ada", password=PASSWORD).location == wanted
        submit(client, "/logout")
