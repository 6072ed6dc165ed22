"""Bodies that are too large, sent to a running service."""

import pytest
import requests

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("chunked", [False, True])
def test_an_oversized_body_gets_413(service, chunked):
    head = b'--m\r\nContent-Disposition: form-data; name="file"; filename="a.py"\r\n\r\n'
    token = service.user().token
    for path, kind, body in [
        ("/api/v1/bots", "multipart/form-data; boundary=m", head + b"#" * 3_000_000 + b"\r\n--m--"),
        ("/games/rummy", "multipart/form-data; boundary=m", head + b"#" * 3_000_000 + b"\r\n--m--"),
        (
            "/api/v1/matches",
            "application/json",
            b'{"game": "rummy", "bots": [1, 2]}' + b" " * 10**5,
        ),
        ("/login", "application/x-www-form-urlencoded", b"name=" + b"a" * 10**5),
    ]:
        headers = {"Content-Type": kind, "Authorization": f"Bearer {token}"}
        data = iter([body]) if chunked else body
        answer = requests.post(service.url + path, data, headers=headers, timeout=60)
        assert (answer.status_code, "too large" in answer.text) == (413, True), path
