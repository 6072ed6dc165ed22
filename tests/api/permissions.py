"""Reads each feature's permissions.txt, and sends the requests that it lists.

Every route needs a line in its feature's file: the method, the rule, the statuses for a stranger,
another user, the owner and an admin, and a body that works (JSON, or else a form). The owner owns
everything that `create_sample_data` makes, and `<name>` stands for the value that it returns under
that name.
"""

import io
import json
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import select
from werkzeug.security import generate_password_hash

from ladder.accounts import accounts, credentials
from ladder.accounts.models import Token, User
from ladder.contests import contests
from ladder.duels import duels
from ladder.tables.lobby import open_table
from ladder.trials.trials import try_draft
from tests.servers import PASSWORD
from tests.stored import act, activate, add_version, finish, queue

VISITORS = ("stranger", "other", "owner", "admin")
PLACEHOLDER = re.compile(r"<(?:\w+:)?(\w+)>")


class Route(NamedTuple):
    method: str
    rule: str
    statuses: list[int]
    body: str


def _route(line):
    method, rule, *rest = line.split(maxsplit=6)
    return Route(method, rule, list(map(int, rest[:4])), "".join(rest[4:]))


ROUTES = [
    _route(line)
    for path in sorted(Path(__file__).parent.parent.glob("*/permissions.txt"))
    for line in path.read_text().splitlines()
    if line and not line.startswith("#")
]


def create_sample_data(database, settings):
    deadline = (datetime.now(UTC) + timedelta(days=1)).strftime("%Y-%m-%dT%H:%MZ")
    quick = generate_password_hash(PASSWORD, "pbkdf2:sha256:1")
    roles = {"other": [], "owner": [accounts.ORGANISER], "admin": [accounts.ADMIN]}
    users = {n: User(name=n, folded_name=n, password_hash=quick, roles=roles[n]) for n in roles}
    act(database, lambda session: session.add_all(users.values()))
    tokens = {name: accounts.issue_token(database, user) for name, user in users.items()}
    owner, bot = (
        users["owner"],
        activate(database, add_version(database, settings, "owner", "rummy")),
    )
    match, _ = queue(database, (bot, 2), deals=1)
    finish(database, match)
    with database.write() as session:
        terms = {"name": "Cup", "game": "rummy", "deadline": deadline, "invite_only": False}
        terms |= {"deals": 2, "seats": None, "options": {}, "limits": {}, "team_size": 2}
        contest = contests.create_contest(session, settings, owner, **terms)
        contests.join(session, contest.id, owner, "")
        table = open_table(session, settings, owner, "rummy", ["me", "open"], {})
        names = {
            "table_id": table.id,
            "invitation": table.invitation,
            "seat": 1,
            "trial_id": try_draft(session, owner, "rummy", None, "bot.py", b"#").id,
            "contest_id": contest.id,
            "duel_id": duels.start_duel(session, settings, owner, bot, 2, None, 2, {}).id,
            "token_id": session.scalar(select(Token.id).where(Token.user_id == owner.id)),
        }
    names["user_id"] = users["other"].id
    names |= {"bot_id": bot, "match_id": match, "owner": "owner", "game": "rummy", "name": "rummy"}
    names |= {
        "file": "drawing.js",
        "filename": "site.css",
        "password": PASSWORD,
        "deadline": deadline,
    }
    names |= {"secret": "unknown", "code": "unknown", "kind": "bundle"}
    return users, tokens, names


class RouteClient:
    """Sends the table's requests, with the token, the cookie and the CSRF token of a visitor."""

    def __init__(self, app, users, tokens, names):
        self.app, self.users, self.tokens, self.names = app, users, tokens, names
        client = app.test_client()
        self.csrf = re.search(r'name="csrf_token" value="(.+?)"', client.get("/login").text)[1]
        with client.session_transaction() as session:
            self.session = dict(session)

    def new_session(self, user):
        return act(self.app.extensions["database"], credentials.start_session, user)

    def filled(self, text, **changed):
        return PLACEHOLDER.sub(lambda found: str((self.names | changed)[found[1]]), text)

    def body(self, route):
        text = self.filled(route.body)
        if text.startswith("{"):
            return json.loads(text)
        return dict(field.split("=") for field in text.split("&") if field)

    def send(self, route, visitor, path=None, body=None, csrf=True):
        client, headers = self.app.test_client(), {"X-CSRFToken": self.csrf} if csrf else {}
        with client.session_transaction() as session:
            session.update(self.session)
            if visitor in self.users:
                session["_user_id"] = self.new_session(self.users[visitor])
                headers["Authorization"] = f"Bearer {self.tokens[visitor]}"
        body = self.body(route) if body is None else body
        if route.body.startswith("{"):
            terms = {"data": json.dumps(body), "content_type": "application/json"}
        else:
            file = {"file": (io.BytesIO(b"#"), body["file"])} if "file" in body else {}
            terms = {"data": body | file}
        path = path or self.filled(route.rule)
        return client.open(path, method=route.method, headers=headers, buffered=True, **terms)
