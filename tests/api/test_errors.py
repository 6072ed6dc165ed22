"""What all routes share: errors that name the cause, and the specification."""

import re

from tests.api.site import API, refused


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


def test_the_specification_covers_every_json_route(client):
    specification = client.get(f"{API}/openapi.json").json
    rules = {
        re.sub(r"<(?:int:)?(\w+)>", r"{\1}", r.rule)
        for r in client.application.url_map.iter_rules()
    }
    assert specification["openapi"].startswith("3.1")
    assert {*specification["paths"], f"{API}/openapi.json"} == {r for r in rules if API in r}
