"""Who may use each route, and what bad input gets from it. See permissions.py."""

import sqlite3
from contextlib import closing
from urllib.parse import quote

import pytest

from tests.api.permissions import PLACEHOLDER, ROUTES, VISITORS, RouteClient, create_sample_data
from tests.api.site import on_sqlite

ODD_TEXTS = ["a\0", "\u202e\U0001f0a1²", "9" * 5000, str(2**63)]
ODD_VALUES = [*ODD_TEXTS, "\ud800" * 9, 2**63, -(2**200), 1e308, float("nan"), None]
ODD_VALUES += [[2**63, 2**63], {"a\0": 1}, {"\ud800": 1}]
QUERY_FIELDS = ["page", "per_page", "bot", "deal", "rotation", "move", "opponents", "q", "next"]


@pytest.fixture
def routes(client, database, settings):
    return RouteClient(client.application, *create_sample_data(database, settings))


@on_sqlite
def test_every_route_has_a_line_in_the_table(client):
    served = {
        (method, PLACEHOLDER.sub(r"<\1>", rule.rule))
        for rule in client.application.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
    }
    assert served == {(route.method, route.rule) for route in ROUTES}


@pytest.mark.slow
@on_sqlite
def test_each_visitor_gets_what_the_table_says(routes, database):
    wrong = []
    with (
        closing(sqlite3.connect(database.engine.url.database)) as live,
        closing(sqlite3.connect(":memory:")) as saved,
    ):
        live.backup(saved)
        for route in ROUTES:
            statuses = []
            for visitor in VISITORS:
                statuses.append(routes.send(route, visitor).status_code)
                if route.method != "GET" and statuses[-1] < 400:
                    saved.backup(live)
            wrong += [(route.method, route.rule, statuses)] * (statuses != route.statuses)
    assert not wrong, "\n".join(map(str, wrong))


@on_sqlite
def test_no_form_works_without_its_csrf_token(routes):
    for route in ROUTES:
        if route.method != "GET" and not route.rule.startswith("/api/"):
            answer = routes.send(route, "owner", csrf=False)
            assert (answer.status_code, "CSRF" in answer.text) == (400, True), route


def odd_requests(routes, route):
    path, body = routes.filled(route.rule), routes.body(route)
    for text in map(quote, ODD_TEXTS):
        # One converter guards all ids, so one odd id a route is enough.
        for name in PLACEHOLDER.findall(route.rule):
            if text == str(2**63) or not name.endswith("_id"):
                yield routes.filled(route.rule, **{name: text}), body
        if route.method == "GET":
            yield f"{path}?" + "&".join(f"{field}={text}" for field in QUERY_FIELDS), body
    for field in body:
        for value in ODD_VALUES if route.body.startswith("{") else ODD_TEXTS:
            # A password that is taken would sign the owner out.
            if not ("password" in field and value == str(2**63)):
                yield path, body | {field: value}


@pytest.mark.slow
def test_odd_input_is_never_the_servers_mistake(routes, settings):
    settings.wrong_passwords_per_hour = settings.running_duels = settings.active_bots = 1000
    failures = []
    for route in ROUTES:
        for path, body in odd_requests(routes, route):
            answer = routes.send(route, "owner", path, body)
            explained = answer.status_code < 400 or not answer.is_json or answer.json["message"]
            if answer.status_code >= 500 or not explained:
                failures.append(ascii((route.method, path[:99], body))[:300])
    assert not failures, "\n".join(failures)
    assert routes.send(next(r for r in ROUTES if r.rule == "/account"), "owner").status_code == 200
