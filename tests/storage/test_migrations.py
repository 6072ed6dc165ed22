"""Migrations, on both databases."""

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from ladder.models import Base
from referee.errors import InputError
from tests.stored import act


def test_the_migrations_give_the_models_and_may_run_again(database):
    database.migrate()
    with database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_a_database_from_a_newer_version_is_refused(database):
    act(
        database,
        lambda session: session.execute(text("UPDATE alembic_version SET version_num='x'")),
    )
    with pytest.raises(InputError, match="newer Cardhall"):
        database.migrate()
