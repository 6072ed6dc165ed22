"""The admin's commands and the metrics, on a running service."""

import pytest
import requests
from prometheus_client.parser import text_string_to_metric_families

from ladder.bots.models import Bot
from ladder.contests.contests import create_contest
from tests.api.site import on_sqlite
from tests.commands import PLAIN_BOT, cardhall
from tests.courses import TERMS
from tests.servers import Client, Service, wait_for
from tests.stored import GREEDY, activate, add_version, queue, status

pytestmark = pytest.mark.slow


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


def test_the_metrics_count_the_live_processes(service):
    def processes():
        families = text_string_to_metric_families(requests.get(f"{service.url}/metrics").text)
        (found,) = (family for family in families if family.name == "cardhall_processes")
        return {sample.labels["role"]: sample.value for sample in found.samples}

    wait_for(
        lambda: (
            processes() == {"worker": 2, "checker": 1, "tables": 1, "scheduler": 1, "outdated": 0}
        )
    )


@on_sqlite
def test_a_refused_command_tells_of_no_change(database, settings):
    """Disabling cancels the bot's matches, and only then finds that it is in a final."""
    bot = activate(database, add_version(database, settings))
    match, _ = queue(database, (bot, GREEDY))
    with database.write() as session:
        stored = session.get(Bot, bot)
        stored.owner.roles = ["organiser"]
        terms = {"invite_only": False, "seats": None, "options": {}, "limits": {}}
        contest = create_contest(session, settings, stored.owner, **TERMS, **terms)
        contest.status, contest.finalist_ids, stored.contest_id = "running", [bot], contest.id
    done = cardhall("admin", "disable-bot", bot, "--data", settings.data, expect=2)
    (_, refusal) = done.stderr.splitlines()
    assert (done.stdout, "is in the final" in refusal) == ("", True)
    assert status(database, match) == "queued"
