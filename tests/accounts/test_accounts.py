"""Registration, passwords, tokens, deletion and limits, on both databases."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from pydantic import SecretStr
from sqlalchemy import select, update

from api.app import create_app
from ladder.accounts import throttle
from ladder.accounts.models import Allowance, BrowserSession
from ladder.admin import moderation
from ladder.bots.models import Bot
from ladder.errors import TooManyError
from ladder.matches.models import Entry
from ladder.models import Base
from ladder.ratings.totals import read_totals
from referee.match import Foul
from tests.api.site import API, on_sqlite, refused, sign_in, sign_up, submit, upload
from tests.servers import PASSWORD
from tests.stored import act, activate, finish, queue, status

# What deleting an account does to each table. A new table must join one of these.
ERASED = {"users", "tokens", "bots", "uploads", "entries", "entrants", "tables", "seats"}
ERASED |= {"sessions", "staff", "submissions", "trials"}
KEPT = {
    "matches": "others played in them",
    "records": "they hold moves and bots' names, and no source",
    "totals": "ratings rest on them",
    "meetings": "they are the opponents' results too",
    "ratings": "they are numbers",
    "payoff_totals": "they are numbers",
    "duels": "the other bot's owner may read them",
    "contests": "their terms and results are public",
    "baselines": "they go with the contest, which its organiser must hand over first",
    "evaluations": "they are numbers, and the course's record",
    "comparisons": "they hold entries' names and line numbers, and no source",
    "teams": "the other members share them",
    "jobs": "those of the account's bots are cancelled, and the rest name nobody",
    "hints": "they go with their tables, and name nobody",
    "pieces": "they go with their jobs",
    "shares": "they hold an id and seconds",
    "allowances": "they lapse by themselves",
    "ladders": "they name nobody",
    "rules": "they name nobody",
    "processes": "they name nobody",
    "edition": "it names nobody",
}
ADA = {"name": "ada", "password": PASSWORD}


@on_sqlite
def test_registration_may_take_a_code_or_be_closed(client, settings):
    settings.registration, settings.invite_code = "invite", SecretStr("sésame")
    assert 'name="invite_code"' in client.get("/signup").text
    refused(client.post(f"{API}/users", json=ADA), 403, "takes an invite code")
    refused(client.post(f"{API}/users", json=ADA | {"invite_code": "no"}), 403, "wrong")
    assert submit(client, "/signup", **ADA, invite_code="sésame").status_code == 303
    settings.registration = "closed"
    refused(client.post(f"{API}/users", json=ADA | {"invite_code": "sésame"}), 403, "closed")
    assert submit(client, "/signup", name="bob", password=PASSWORD).status_code == 403


def test_a_new_password_ends_every_token_and_browser(client):
    ada = sign_up(client, "ada")
    sign_in(client, "ada")
    path, change = f"{API}/account/password", {"password": "a guess", "new_password": "brand new"}
    refused(client.post(path, headers=ada, json=change), 401, "wrong")
    token = client.post(path, headers=ada, json=change | {"password": PASSWORD}).json["token"]
    refused(client.get(f"{API}/account", headers=ada), 401, "not valid")
    assert client.get("/account").status_code == 401
    fresh = {"Authorization": f"Bearer {token}"}
    assert client.get(f"{API}/account", headers=fresh).json == {"name": "ada", "roles": []}
    refused(client.post(f"{API}/tokens", json=ADA), 401, "wrong")


@pytest.mark.parametrize("ending", ["sign out", "sign in again", "a month passes"])
def test_a_copied_cookie_ends_with_its_session(client, database, ending):
    sign_up(client, "ada")
    copy, phone = (client.application.test_client() for _ in range(2))
    sign_in(client, "ada")
    copy.set_cookie("cardhall", client.get_cookie("cardhall").value)
    assert copy.get("/account").status_code == 200
    if ending == "a month passes":
        older = update(BrowserSession).values(created_at=BrowserSession.created_at - 31 * 86400)
        act(database, lambda session: session.execute(older))
    sign_in(phone, "ada")
    if ending == "sign out":
        submit(client, "/logout")
    if ending == "sign in again":
        sign_in(client, "ada")
    assert (copy.get("/account").status_code, phone.get("/account").status_code) == (401, 200)


def test_a_token_is_shown_once_and_can_be_revoked(client):
    ada = sign_up(client, "ada")
    sign_in(client, "ada")
    page = submit(client, "/account/tokens", label="laptop").text
    token = re.search(r"ch_[\w-]{40,}", page)[0]
    assert ("laptop" in page, token in client.get("/account").text) == (True, False)
    laptop = {"Authorization": f"Bearer {token}"}
    newest, _ = client.get(f"{API}/tokens", headers=laptop).json["items"]
    assert client.post(f"{API}/tokens/{newest['id']}/revoke", headers=ada).status_code == 204
    refused(client.get(f"{API}/tokens", headers=laptop), 401, "not valid")


@on_sqlite
def test_a_suspended_user_cannot_sign_in_or_use_a_token_or_cookie(client, database):
    ada = sign_up(client, "ada")
    sign_in(client, "ada")
    act(database, lambda session: setattr(moderation.get_user(session, "ada"), "suspended", True))
    refused(upload(client, ada), 403, "suspended")
    refused(client.post(f"{API}/tokens", json=ADA), 403, "suspended")
    assert client.get("/account").status_code == 401


def test_deleting_an_account_covers_every_table():
    assert ERASED ^ KEPT.keys() == Base.metadata.tables.keys()


@pytest.mark.slow
def test_a_deleted_account_leaves_no_name_or_source_and_changes_no_total(client, database):
    owner = sign_up(client, "lovelace")
    bot = activate(database, upload(client, owner, "# private").json["id"])
    unchecked = upload(client, owner, "# private", name="next").json["id"]
    played, waiting = queue(database, (bot, 2))[0], queue(database, (bot, 2))[0]
    finish(database, played, [Foul(0, 0, 0, "crash", "game", "private", "private")])
    with database.write() as session:
        session.get(Entry, (played, 0)).log = b'[[4, "private"]]'
        session.get(Bot, bot).warning = "private"
    totals = list(act(database, read_totals, "rummy"))

    answer = client.post(f"{API}/account/delete", headers=owner, json={"password": PASSWORD})
    assert answer.status_code == 204
    with database.read() as session:
        for table in Base.metadata.sorted_tables:
            rows = repr(session.execute(select(table)).all())
            assert not re.search("lovelace|# private|['\"]private['\"]|pbkdf2", rows), table
    assert list(act(database, read_totals, "rummy")) == totals
    assert status(database, waiting) == "failed"
    shown = [client.get(f"{API}/bots/{found}").json["status"] for found in (bot, unchecked)]
    assert shown == ["retired", "rejected"]
    heir = sign_up(client, "lovelace")
    refused(client.post(f"{API}/matches/{played}/rerun", headers=heir), 409, "deleted")
    refused(client.get(f"{API}/bots/{bot}/source", headers=heir), 403, "owner")


def too_many(answer, cause, seconds):
    assert (answer.status_code, cause in answer.text) == (429, True), answer.text
    assert seconds - 60 < int(answer.headers["Retry-After"]) <= seconds


@pytest.mark.slow
def test_each_limit_answers_429_and_says_how_long_to_wait(client, settings, database):
    ada = sign_up(client, "ada")
    sign_in(client, "ada")
    for name in ("sign_ups", "sign_ins", "uploads", "challenges", "duels"):
        setattr(settings, f"{name}_per_hour", 1)
    act(database, lambda session: session.execute(update(Allowance).values(full_at=0)))
    terms = {"game": "rummy", "bots": [1, 2]}
    for cause, send in {
        "sign-ups": lambda: client.post(f"{API}/users", json=ADA | {"name": "bob"}),
        "sign-ins": lambda: client.post(f"{API}/tokens", json=ADA),
        "uploads": lambda: upload(client, ada),
        "challenges": lambda: client.post(f"{API}/matches", headers=ada, json=terms),
        "duels": lambda: client.post(f"{API}/duels", headers=ada, json={"new": 1, "old": 2}),
    }.items():
        assert send().status_code in (201, 202)
        too_many(send(), cause, 3600)
    too_many(submit(client, "/login", **ADA), "sign-ins", 3600)
    too_many(submit(client, "/duels", new="1", old="2"), "duels", 3600)
    finish(database, match := queue(database)[0])
    too_many(client.post(f"{API}/matches/{match}/rerun", headers=ada), "challenges", 3600)

    settings.uploads_per_hour, settings.stored_bytes_per_month = 10**6, 3000
    act(database, lambda session: session.execute(update(Allowance).values(full_at=0)))
    assert upload(client, ada, b"#" * 2000).status_code == 202
    too_many(upload(client, ada, b"#" * 1100), "stored bytes", 86400)
    assert upload(client, ada, b"#" * 900).status_code == 202


def test_guessing_locks_one_name_from_one_address(client, settings):
    sign_up(client, "ada")
    settings.wrong_passwords_per_hour = 2

    def attempt(password, address, **headers):
        terms = {"environ_base": {"REMOTE_ADDR": address}, "headers": headers}
        return client.post(f"{API}/tokens", json=ADA | {"password": password}, **terms).status_code

    assert [attempt("a guess", f"2001:db8::{n}") for n in range(3)] == [401, 401, 429]
    assert attempt(PASSWORD, "2001:db8::9", **{"X-Forwarded-For": "192.0.2.9"}) == 429
    assert [attempt(PASSWORD, "192.0.2.1") for _ in range(3)] == [201] * 3


def test_concurrent_requests_share_one_bucket(database, settings):
    settings.uploads_per_hour = 5

    def spend(_):
        try:
            return act(database, throttle.spend, "uploads", "ada") is None
        except TooManyError:
            return False

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(spend, range(12))) == 5


@on_sqlite
def test_the_defaults_hinder_no_class_and_no_script(database, settings):
    needs = [("sign_ups", 400, 1), ("sign_ins", 800, 1), ("challenges", 300, 1), ("duels", 100, 1)]
    needs += [("uploads", 200, 1), ("stored_bytes", 200, settings.limits.upload_bytes)]
    with database.write() as session:
        for limit, times, amount in needs:
            throttle.spend(session, limit, "one", times * amount)
        assert len(session.scalars(select(Allowance)).all()) == len(needs)


@pytest.mark.slow
@on_sqlite
@pytest.mark.parametrize("proxies", [0, 1])
def test_a_proxy_is_believed_only_when_configured(settings, database, proxies):
    settings.proxies = proxies
    client = create_app(settings).test_client()
    headers = {"X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.66, 192.0.2.1"}
    cookie = client.get("/login", headers=headers).headers["Set-Cookie"]
    assert ("Secure" in cookie, "HttpOnly" in cookie, "SameSite=Lax" in cookie) == (proxies, 1, 1)
    client.post(f"{API}/users", json=ADA, headers=headers)
    counted = act(database, lambda session: session.scalar(select(Allowance.key)))
    assert counted == f"sign_ups {'192.0.2.1' if proxies else '127.0.0.1'}"
