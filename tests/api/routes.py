"""Every route, and what it answers to a stranger, another user, the owner and an admin.

A new route needs a line here. The owner owns all that `furnish` makes, and `<name>` stands for
what that gives under the name. The last column is a body that works: JSON, or else a form.
"""

import io
import json
import re
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from sqlalchemy import select
from werkzeug.security import generate_password_hash

from api.identity import Login
from ladder.accounts import accounts
from ladder.accounts.models import Token, User
from ladder.contests import contests
from ladder.duels import duels
from ladder.tables.lobby import open_table
from tests.servers import PASSWORD
from tests.stored import act, activate, add_version, finish, queue

TABLE = """
GET  /healthz                                   200 200 200 200
GET  /metrics                                   200 200 200 200
GET  /static/<filename>                         200 200 200 200
GET  /api/v1/openapi.json                       200 200 200 200
POST /api/v1/users                              201 201 201 201 {"name": "new", "password": "<password>", "invite_code": ""}
POST /api/v1/tokens                             201 201 201 201 {"name": "owner", "password": "<password>", "label": "a"}
GET  /api/v1/tokens                             401 200 200 200
POST /api/v1/tokens/<token_id>/revoke           401 404 204 404
GET  /api/v1/account                            401 200 200 200
POST /api/v1/account/password                   401 200 200 200 {"password": "<password>", "new_password": "<password>"}
POST /api/v1/account/delete                     401 204 204 204 {"password": "<password>"}
POST /api/v1/bots                               401 202 202 202 game=rummy&name=mine&file=bot.py
GET  /api/v1/bots/<bot_id>                      200 200 200 200
GET  /api/v1/bots/<bot_id>/source               401 403 200 403
GET  /api/v1/bots/<bot_id>/rehearsal            404 404 404 404
GET  /api/v1/bots/<bot_id>/opponents            200 200 200 200
POST /api/v1/bots/<bot_id>/retire               401 403 200 403
POST /api/v1/bots/<bot_id>/resume               401 403 409 403
GET  /api/v1/games/<game>/leaderboard           200 200 200 200
POST /api/v1/matches                            401 202 202 202 {"game": "rummy", "bots": [1, 2], "seed": "7", "deals": 1, "options": {}}
GET  /api/v1/matches                            200 200 200 200
GET  /api/v1/matches/<match_id>                 200 200 200 200
GET  /api/v1/matches/<match_id>/record          200 200 200 200
POST /api/v1/matches/<match_id>/rerun           401 202 202 202
POST /api/v1/duels                              401 202 202 202 {"new": 1, "old": 2, "seed": "7", "cap": 9, "options": {}}
GET  /api/v1/duels                              401 200 200 200
GET  /api/v1/duels/<duel_id>                    404 404 200 404
POST /api/v1/contests                           401 403 201 403 {"name": "Cup", "game": "rummy", "deadline": "<deadline>", "deals": 2, "seats": 2, "options": {}, "limits": {}}
GET  /api/v1/contests                           200 200 200 200
GET  /api/v1/contests/<contest_id>              200 200 200 200
POST /api/v1/contests/<contest_id>/join         401 200 200 200 {"code": ""}
POST /api/v1/contests/<contest_id>/entries      401 403 202 403 file=bot.py
POST /api/v1/contests/<contest_id>/extend       401 403 200 403 {"deadline": "<deadline>"}
POST /api/v1/contests/<contest_id>/resume       401 403 409 403
GET  /api/v1/contests/<contest_id>/leaderboard  200 200 200 200
GET  /api/v1/contests/<contest_id>/matches      200 200 200 200
GET  /api/v1/contests/<contest_id>/results      409 409 409 409
GET  /api/v1/contests/<contest_id>/results.csv  409 409 409 409
GET  /api/v1/contests/<contest_id>/bundle       409 409 409 409
GET  /api/v1/contests/<contest_id>/sources      401 403 409 403
POST /api/v1/tables                             401 201 201 201 {"game": "rummy", "seats": ["me", "open"], "options": {}, "listed": false}
GET  /api/v1/tables                             200 200 200 200
GET  /api/v1/tables/<table_id>                  404 404 200 404
GET  /api/v1/tables/<table_id>/record           404 404 409 404
GET  /api/v1/tables/<table_id>/log              404 404 200 404
POST /api/v1/tables/<table_id>/drafts           404 404 422 404 {"protocol": 1, "step": 0, "draft": []}
POST /api/v1/tables/<table_id>/moves            404 404 200 404 {"protocol": 1, "step": 0, "move": 1}
POST /api/v1/tables/<table_id>/join             401 200 200 200 {"invitation": "<invitation>"}
POST /api/v1/tables/<table_id>/seats/<seat>     404 404 200 404 {"player": "house:greedy"}
POST /api/v1/tables/<table_id>/rematch          404 404 409 404
POST /api/v1/tables/<table_id>/leave            404 404 200 404
POST /api/v1/tables/<table_id>/close            404 404 200 404
GET  /tables                                    200 200 200 200
POST /tables                                    401 303 303 303 game=dice&seat=open&ranks=5
GET  /tables/<table_id>                         404 404 200 404
GET  /tables/<table_id>/join/<invitation>       200 200 303 200
POST /tables/<table_id>/join                    303 303 303 303 invitation=<invitation>&name=Gran
GET  /tables/<table_id>/replay                  404 404 409 404
GET  /tables/<table_id>/game                    404 404 409 404
GET  /tables/<table_id>/record                  404 404 409 404
POST /tables/<table_id>/close                   404 404 303 404
GET  /                                          200 200 200 200
GET  /signup                                    200 200 200 200
POST /signup                                    303 303 303 303 name=new&password=<password>&invite_code=
GET  /login                                     200 200 200 200
POST /login                                     303 303 303 303 name=owner&password=<password>
POST /logout                                    303 303 303 303
GET  /account                                   401 200 200 200
POST /account/tokens                            401 200 200 200 label=a
POST /account/tokens/<token_id>/revoke          401 404 303 404
POST /account/password                          401 200 200 200 password=<password>&new_password=<password>
POST /account/delete                            401 303 303 303 password=<password>
GET  /admin                                     401 403 403 200
POST /admin/retry                               401 403 403 303
GET  /games/<name>                              200 200 200 200
POST /games/<name>                              401 303 303 303 name=mine&file=bot.py
GET  /games/<name>/starter                      200 200 200 200
GET  /games/<name>/rules                        200 200 200 200
GET  /games/<name>/head-to-head                 200 200 200 200
GET  /games/<name>/editor                       200 200 200 200
GET  /manual/<name>                             302 302 302 302
GET  /api/docs                                  200 200 200 200
GET  /users/<owner>/<game>/<name>               200 200 200 200
GET  /bots/<bot_id>                             200 200 200 200
GET  /bots/<bot_id>/source                      401 403 200 403
POST /bots/<bot_id>/retire                      401 403 303 403
POST /bots/<bot_id>/resume                      401 403 409 403
GET  /bots/<bot_id>/code                        401 403 200 403
GET  /bots/<bot_id>/logs                        401 403 200 403
POST /bots/<bot_id>/restore                     401 403 409 403
GET  /bots/<bot_id>/challenge                   401 200 200 200
POST /bots/<bot_id>/challenge                   401 303 303 303 opponent1=2&deals=1&seed=7
GET  /matches/<match_id>                        200 200 200 200
GET  /matches/<match_id>/game                   200 200 200 200
GET  /matches/<match_id>/record                 200 200 200 200
POST /matches/<match_id>/rerun                  401 303 303 303
GET  /duels                                     401 200 200 200
POST /duels                                     401 303 303 303 new=1&old=2&cap=9
GET  /duels/<duel_id>                           404 404 200 404
GET  /contests                                  200 200 200 200
POST /contests                                  401 403 303 403 name=Cup&game=rummy&deadline=<deadline>&deals=2
GET  /contests/<contest_id>                     200 200 200 200
GET  /contests/<contest_id>/sources             401 403 409 403
POST /contests/<contest_id>/join                401 303 303 303 code=
POST /contests/<contest_id>/entries             401 403 303 403 file=bot.py
POST /contests/<contest_id>/extend              401 403 303 403 deadline=<deadline>
POST /contests/<contest_id>/resume              401 403 409 403
"""  # noqa: E501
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


ROUTES = list(map(_route, TABLE.strip().splitlines()))


def furnish(database, settings):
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
        terms |= {"deals": 2, "seats": None, "options": {}, "limits": {}}
        contest = contests.create_contest(session, settings, owner, **terms)
        contests.join(session, contest.id, owner, "")
        table = open_table(session, settings, owner, "rummy", ["me", "open"], {})
        names = {
            "table_id": table.id,
            "invitation": table.invitation,
            "seat": 1,
            "contest_id": contest.id,
            "duel_id": duels.start_duel(session, settings, owner, bot, 2, None, 2, {}).id,
            "token_id": session.scalar(select(Token.id).where(Token.user_id == owner.id)),
        }
    names |= {"bot_id": bot, "match_id": match, "owner": "owner", "game": "rummy", "name": "rummy"}
    names |= {"filename": "site.css", "password": PASSWORD, "deadline": deadline}
    return users, tokens, names


class Walker:
    """Sends the table's requests, with the token, the cookie and the CSRF token of a visitor."""

    def __init__(self, app, users, tokens, names):
        self.app, self.users, self.tokens, self.names = app, users, tokens, names
        client = app.test_client()
        self.csrf = re.search(r'name="csrf_token" value="(.+?)"', client.get("/login").text)[1]
        with client.session_transaction() as session:
            self.session = dict(session)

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
                session["_user_id"] = Login(self.users[visitor]).id
                headers["Authorization"] = f"Bearer {self.tokens[visitor]}"
        body = self.body(route) if body is None else body
        if route.body.startswith("{"):
            terms = {"data": json.dumps(body), "content_type": "application/json"}
        else:
            file = {"file": (io.BytesIO(b"#"), body["file"])} if "file" in body else {}
            terms = {"data": body | file}
        path = path or self.filled(route.rule)
        return client.open(path, method=route.method, headers=headers, buffered=True, **terms)
