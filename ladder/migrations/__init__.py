"""Alembic migrations, run at start by `ladder.storage.database.Database.migrate`."""
