"""The admin's commands, the metrics and oversized bodies, on a running service."""

import re

import pytest
import requests
from prometheus_client.parser import text_string_to_metric_families

from tests.commands import PLAIN_BOT, cardhall
from tests.servers import Client, Service, wait_for


def test_an_admin_looks_after_a_closed_server(tmp_path):
    with Service(tmp_path, "--workers", "1", CARDHALL_REGISTRATION="closed") as service:

        def admin(*arguments, **terms):
            return cardhall("admin", *arguments, "--data", service.data, **terms).stdout

        def signed_in(told):
            credentials = {"name": "ada", "password": told.split()[-1]}
            return Client(service.url, service.public.post("/tokens", credentials, 201)["token"])

        ada = signed_in(admin("create-user", "ada", "--role", "admin"))
        assert ada.get("/account")["roles"] == ["admin"]
        bot = ada.activate(PLAIN_BOT)
        admin("backup", tmp_path / "backup.db")
        admin("disable-bot", bot["id"], "--reason", "rude")
        assert ada.get(f"/bots/{bot['id']}")["error"] == "an admin disabled it: rude"
        admin("suspend", "ada")
        ada.get("/account", 403)

        admin("restore", tmp_path / "backup.db", "--replace")
        ada.ranked(bot)
        reset = signed_in(admin("reset-password", "ada"))
        ada.get("/account", 401)
        reset.ranked(reset.activate(PLAIN_BOT))


def test_the_metrics_count_the_living(service):
    def processes():
        families = text_string_to_metric_families(requests.get(f"{service.url}/metrics").text)
        (found,) = (family for family in families if family.name == "cardhall_processes")
        return {sample.labels["role"]: sample.value for sample in found.samples}

    wait_for(
        lambda: (
            processes() == {"worker": 2, "checker": 1, "tables": 1, "scheduler": 1, "outdated": 0}
        )
    )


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


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("REGISTRATION", "invite", "CARDHALL_INVITE_CODE must be set"),
        ("REGISTRATON", "closed", "did you mean CARDHALL_REGISTRATION"),
        ("BROKER_URL", "redis://:hush@127.0.0.1:port/0", "CARDHALL_BROKER_URL must be"),
        ("DATABASE_URL", "postgresql://u@/db?host=/dev/null&password=hush", "cannot use the data"),
    ],
)
def test_a_wrong_setting_stops_the_start_with_one_line(tmp_path, name, value, cause):
    settings = {"CARDHALL_SECRET_KEY": "hush", f"CARDHALL_{name}": value}
    told = cardhall("api", "--data", tmp_path, "--port", 0, expect=2, **settings).stderr
    assert re.fullmatch(f"Error: .*{cause}.*\n", told)
    assert "hush" not in told
