"""Helpers that set up a course through the routes."""

import io
import re

from ladder.accounts.accounts import set_role
from tests.api.site import API, sign_up, submit
from tests.servers import PASSWORD

CONTEST = f"{API}/contests/1"
TERMS = {"name": "AI 101", "game": "rummy", "deadline": "2099-01-01T12:00Z", "deals": 2}


def start_course(client, database, **terms):
    boss = sign_up(client, "boss")
    set_role(database, "boss", "organiser", held=True)
    assert client.post(f"{API}/contests", headers=boss, json=TERMS | terms).status_code == 201
    return boss


def post(client, who, path, **body):
    answer = client.post(f"{CONTEST}/{path}", headers=who, json=body)
    assert answer.status_code == 200, answer.text
    return answer.json


def send_file(client, who, path, content, filename="bot.py", **form):
    content = content if isinstance(content, bytes) else content.encode()
    data = {"file": (io.BytesIO(content), filename), **form}
    return client.post(f"{CONTEST}/{path}", headers=who, data=data)


def items(client, who, path):
    return client.get(f"{CONTEST}/{path}", headers=who).json["items"]


def claim(client, link, name):
    """Makes the account in a browser of its own, and gives a token's header."""
    browser = client.application.test_client()
    answer = submit(browser, re.search("/claim/.*", link)[0], name=name, password=PASSWORD)
    assert answer.status_code == 303, answer.text
    token = client.post(f"{API}/tokens", json={"name": name, "password": PASSWORD}).json["token"]
    return {"Authorization": f"Bearer {token}"}
