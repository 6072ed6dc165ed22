from functools import partial

import pytest

from api.app import create_app
from ladder.accounts import accounts
from ladder.ratings.standings import refit


@pytest.fixture
def client(settings, database):
    refit(database, "rummy")
    app = create_app(settings)
    yield app.test_client()
    app.extensions["database"].close()


@pytest.fixture
def cheap_passwords(monkeypatch):
    """For tests that sign many users up and in, and are not about that."""
    cheap = partial(accounts.generate_password_hash, method="pbkdf2:sha256:1")
    monkeypatch.setattr(accounts, "generate_password_hash", cheap)
