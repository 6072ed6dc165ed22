from contextlib import ExitStack

import pytest

from tests.tables.client import TableClient


@pytest.fixture
def tables(client, database, settings, fork_servers):
    opened = TableClient(client, database, settings, fork_servers)
    yield opened
    opened.worker.close()
    opened.runner.database.close()


@pytest.fixture
def new_page(browser):
    """Each page is a browser profile of its own."""
    errors = []
    with ExitStack() as profiles:

        def opened(**terms):
            profile = browser.new_context(**{"reduced_motion": "reduce", **terms})
            page = profiles.enter_context(profile).new_page()
            page.on("pageerror", lambda error: errors.append(error))
            return page

        yield opened
    assert errors == []
