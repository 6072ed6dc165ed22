import shutil
from contextlib import ExitStack, closing
from copy import copy
from functools import partial
from threading import Thread

import pytest
from werkzeug.serving import make_server

from ladder.accounts import accounts
from ladder.bots.bots import add_house_bots
from ladder.ratings.standings import refit
from ladder.settings import Settings
from ladder.storage.database import SQLITE_FILE, Database
from tests.servers import Service, postgres, require
from worker.seats.fork_servers import ForkServers


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Every test that needs a browser is slow."""
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.slow)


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


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def settings(request, tmp_path):
    """Settings with an empty database, of each kind."""
    networked = request.param == "postgresql"
    url = request.getfixturevalue("new_postgres_database")() if networked else ""
    return Settings(data=tmp_path / "data", database_url=url, workers=1)


def _prepare(database):
    database.migrate()
    add_house_bots(database)


@pytest.fixture(scope="session")
def _prepared_sqlite_file(tmp_path_factory):
    """Copying a database is much quicker than migrating a new one."""
    folder = tmp_path_factory.mktemp("prepared")
    with closing(Database(Settings(data=folder, database_url=""))) as prepared:
        _prepare(prepared)
    return folder / SQLITE_FILE


@pytest.fixture
def database(settings, _prepared_sqlite_file):
    """Migrated, with the house bots on their ladders."""
    with closing(Database(settings)) as opened:
        if settings.database_url:
            _prepare(opened)
        else:
            shutil.copy(_prepared_sqlite_file, settings.data_folder())
        yield opened


@pytest.fixture
def cheap_passwords(monkeypatch):
    """A real password hash is slow on purpose, and few tests are about that."""
    cheap = partial(accounts.generate_password_hash, method="pbkdf2:sha256:1")
    monkeypatch.setattr(accounts, "generate_password_hash", cheap)


@pytest.fixture(scope="session")
def _shared_app(tmp_path_factory):
    """Building an app compiles every route and template, which takes longer than most tests."""
    from api.app import create_app

    return create_app(Settings(data=tmp_path_factory.mktemp("app"), database_url=""))


@pytest.fixture
def app(_shared_app, settings, database, cheap_passwords, monkeypatch):
    """The shared app, with this test's settings and database, and a copy of its configuration."""
    from api.identity import visitor_id

    with closing(Database(settings, current_user_id=visitor_id)) as own:
        monkeypatch.setitem(_shared_app.extensions, "settings", settings)
        monkeypatch.setitem(_shared_app.extensions, "database", own)
        monkeypatch.setattr(_shared_app.wsgi_app, "_database", own)
        monkeypatch.setattr(_shared_app, "config", copy(_shared_app.config))
        yield _shared_app


@pytest.fixture
def client(app, database):
    refit(database, "rummy")
    return app.test_client()


@pytest.fixture
def url(client):
    """The address of the same app, for a browser or a command. No worker runs."""
    server = make_server("127.0.0.1", 0, client.application, threaded=True)
    Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}"
    server.shutdown()


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    """One `cardhall serve` with its defaults, shared by the tests that leave it running."""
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


@pytest.fixture
def visitor(browser):
    """Opens an address as a new visitor. Nothing may reach the console."""
    from playwright.sync_api import expect

    expect.set_options(timeout=60_000)
    complaints = []
    with ExitStack() as pages:

        def arrive(address, **terms):
            page = pages.enter_context(closing(browser.new_page(**terms)))
            for event in ("console", "pageerror"):
                page.on(event, lambda complaint: complaints.append(str(complaint)))
            page.goto(address)
            return page

        yield arrive
    assert complaints == []
