"""Links by mail and single sign-on, against servers that the tests start on loopback."""

import email
import email.policy
import re
import socket

import pytest
from aiosmtpd.controller import Controller
from pydantic import SecretStr

from tests.accounts.provider import running_provider
from tests.api.site import API, on_sqlite, refused, submit
from tests.courses import CONTEST, claim, items, post, send_file, start_course

pytestmark = on_sqlite
ROSTER = "Name,Email,ID\nAda,Ada@uni.edu,1\nBob,gone@uni.edu,2\nCy,,3\n"


class Inbox(list):
    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if address.startswith("gone"):
            return "550 no such mailbox"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        text = email.message_from_bytes(envelope.content, policy=email.policy.default).get_content()
        self.append((envelope.rcpt_tos, re.search(r"https://\S+", text)[0]))
        return "250 OK"


@pytest.fixture
def inbox(settings):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = Controller(Inbox(), hostname="127.0.0.1", port=port)
    server.start()
    settings.smtp_url, settings.mail_from = SecretStr(f"smtp://127.0.0.1:{port}"), "hall@uni.edu"
    settings.public_url = "https://hall.example"
    yield server.handler
    server.stop()


def test_links_go_by_mail_and_so_does_a_forgotten_password(client, database, settings, inbox):
    boss = start_course(client, database)
    send_file(client, boss, "roster", ROSTER)
    issued = post(client, boss, "links")
    assert (issued["mailed"], [each["full_name"] for each in issued["items"]]) == (1, ["Cy", "Bob"])
    ((to, link),) = inbox
    assert (to, link.startswith("https://hall.example/claim/")) == (["Ada@uni.edu"], True)
    claim(client, link, "ada")
    for name in ("nobody", "ADA@uni.edu", "ada"):
        answer = client.post(f"{API}/password/forgotten", json={"name": name}, buffered=True)
        assert answer.status_code == 204
    _, (_, link) = inbox
    path = link.removeprefix(settings.public_url)
    assert [submit(client, path, new_password="brand new").status_code for _ in "12"] == [303, 404]
    signed_in = client.post(f"{API}/tokens", json={"name": "ada", "password": "brand new"})
    assert signed_in.status_code == 201

    # The server offers no STARTTLS, so a password must not be sent to it.
    url = settings.smtp_url.get_secret_value()
    settings.smtp_url = SecretStr(url.replace("//", "//hall:secret@"))
    refused(client.post(f"{CONTEST}/links", headers=boss, json={"again": True}), 502, "STARTTLS")


@pytest.fixture
def provider(settings):
    with running_provider() as started:
        settings.oidc_issuer = started.url
        settings.oidc_client_id, settings.oidc_client_secret = "hall", SecretStr("secret")
        yield started


@pytest.mark.slow
def test_single_sign_on_finds_the_place_by_a_verified_address(client, database, settings, provider):
    boss = start_course(client, database, private=True)
    send_file(client, boss, "roster", ROSTER)
    settings.registration = "closed"

    def sign_on(*identity, **claims):
        browser = client.application.test_client()
        return browser, browser.get(provider.callback(browser, *identity, **claims))

    for identity, cause in [
        (("eve", "ada@uni.edu", False), "no verified address"),
        (("eve", "eve@uni.edu"), "on no roster"),
    ]:
        answer = sign_on(*identity)[1]
        assert (answer.status_code, cause in answer.text) == (403, True)
    for wrong in ({"aud": "another"}, {"iss": "http://other"}, {"nonce": "old"}, {"exp": 1}):
        assert sign_on("eve", "ada@uni.edu", **wrong)[1].status_code == 401
    browser, answer = sign_on("ada", "ADA@uni.edu")
    assert submit(browser, answer.location, name="lovelace").status_code == 303
    assert browser.get("/contests/1").status_code == 200
    assert [each["name"] for each in items(client, boss, "entrants")] == ["lovelace", None, None]
    assert "lovelace" in sign_on("ada", "renamed@uni.edu")[0].get("/account").text
    assert sign_on("successor", "ada@uni.edu")[1].status_code == 409
    elsewhere = provider.callback(client.application.test_client(), "ada", "ada@uni.edu")
    assert client.get(elsewhere).status_code == 401
