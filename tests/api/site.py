"""Helpers for Flask's test client."""

import io
import re

import pytest

from referee.games import NAMES
from tests.commands import PLAIN_BOT
from tests.servers import PASSWORD

API = "/api/v1"
on_sqlite = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
"""For a test in which the kind of database plays no part."""
QUICK_ON_RUMMY = [
    name if name == "rummy" else pytest.param(name, marks=pytest.mark.slow) for name in NAMES
]
"""Every game, for a long test. Only the run on rummy is among the quick tests."""


def sign_up(client, name):
    answer = client.post(f"{API}/users", json={"name": name, "password": PASSWORD})
    assert answer.status_code == 201
    return {"Authorization": f"Bearer {answer.json['token']}"}


def upload(client, who, source=PLAIN_BOT, filename="bot.py", **form):
    content = source if isinstance(source, bytes) else source.encode()
    data = {"game": "rummy", "name": "mine", "file": (io.BytesIO(content), filename), **form}
    return client.post(f"{API}/bots", headers=who, data=data)


def refused(answer, status, cause):
    assert (answer.status_code, cause in answer.json["message"]) == (status, True), answer.text


def submit(client, address, **form):
    """Send a form as the pages' visitor."""
    token = re.search(r'name="csrf_token" value="(.+?)"', client.get("/login").text)[1]
    return client.post(address, data={**form, "csrf_token": token})


def form_fields(client, address):
    """The hidden fields that make a form of this page one particular form."""
    return dict(re.findall(r'name="(csrf_token|form_key)" value="(.+?)"', client.get(address).text))


def sign_in(client, name):
    assert submit(client, "/login", name=name, password=PASSWORD).status_code == 303
