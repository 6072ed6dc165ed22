"""Asking for matches, and listing them."""

from tests.api.site import API, refused, sign_up, upload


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
        ({"bots": [1, 5]}, 422, "not rummy"),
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
    assert len(client.get(board["next"]).json["entries"]) == 2
