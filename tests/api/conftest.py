import pytest

from api.app import create_app
from ladder.standings import refit


@pytest.fixture
def client(settings, database):
    refit(database, "rummy")
    app = create_app(settings)
    yield app.test_client()
    app.extensions["database"].close()
