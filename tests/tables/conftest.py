import pytest

from tests.tables.client import TableClient


@pytest.fixture
def tables(client, database, settings, fork_servers):
    opened = TableClient(client, database, settings, fork_servers)
    yield opened
    opened.worker.close()
    opened.runner.database.close()
