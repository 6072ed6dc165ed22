import shutil
from contextlib import closing

import pytest

from ladder.bots.bots import add_house_bots
from ladder.settings import Settings
from ladder.storage.database import Database
from tests.servers import Service, postgres, require
from worker.seats.fork_servers import ForkServers


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    """The commands keep records of fouls, and a login, in the user's own folders."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("XDG_CACHE_HOME", "XDG_CONFIG_HOME"):
            patch.setenv(name, str(tmp_path_factory.mktemp("home")))
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("config")))
        yield


@pytest.fixture(scope="session")
def fork_servers():
    with ForkServers() as started:
        yield started


@pytest.fixture(scope="session")
def new_postgres_database():
    with postgres() as server:
        yield server.new_database


@pytest.fixture(params=["sqlite", "postgresql"])
def settings(request, tmp_path):
    """Settings with an empty database, of each kind."""
    networked = request.param == "postgresql"
    url = request.getfixturevalue("new_postgres_database")() if networked else ""
    return Settings(data=tmp_path / "data", database_url=url, workers=1)


@pytest.fixture
def database(settings):
    """Migrated, with the house bots on their ladders."""
    with closing(Database(settings)) as opened:
        opened.migrate()
        add_house_bots(opened)
        yield opened


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    """One `cardhall serve` with its defaults, for the tests that do it no harm."""
    with Service(tmp_path_factory.mktemp("service")) as started:
        yield started


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    program = require(shutil.which("chromium") or shutil.which("chromium-browser"), "chromium")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program)
        yield launched
        launched.close()
