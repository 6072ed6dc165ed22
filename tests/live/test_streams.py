"""Events from running services: on one machine, on several, and behind deploy/nginx.conf."""

from contextlib import closing, contextmanager

import pytest
import requests

from tests.servers import Client, Service, nginx

pytestmark = pytest.mark.slow


@contextmanager
def events(address, **terms):
    with closing(requests.get(address, stream=True, timeout=15, **terms)) as response:
        assert response.headers["Content-Type"] == "text/event-stream"
        lines = response.iter_lines(chunk_size=None)
        yield (line[6:].decode() for line in lines if line.startswith(b"data: "))


def follow_a_table(user, site, **terms):
    """The user plays at their own address, and the events come from `site`."""
    table = user.post("/tables", {"game": "rummy", "seats": ["me", "open"]}, 201)
    path = f"/tables/{table['id']}"
    with events(site + table["events"], **terms) as marks:
        assert next(marks) == table["revision"]
        moved = user.post(f"{path}/moves", {"protocol": 1, "step": 0, "move": 1}, 200)
        assert next(marks) == moved["revision"]
        user.post(f"{path}/close", expect=200)
        assert next(marks) == "gone"
    return table


def test_a_table_announces_each_revision(service):
    table = follow_a_table(service.user(), service.url)
    Client(service.url).get(f"/events/table-{table['id']}", expect=404)


def test_a_change_on_one_machine_reaches_a_stream_on_another(tmp_path, new_postgres_database):
    class Site(Service):
        def command(self):
            return ["api", "--port", "0"]

    shared = {"CARDHALL_DATABASE_URL": new_postgres_database(), "CARDHALL_SECRET_KEY": "shared"}
    with Site(tmp_path, **shared) as one, Site(tmp_path, **shared) as other:
        follow_a_table(one.user(), other.url)


def test_events_pass_through_nginx(service, tmp_path):
    with nginx(tmp_path, service.port) as url:
        follow_a_table(service.user(), url, verify=tmp_path / "fullchain.pem")
