"""Alembic migrations, run at start by `ladder.database.Database.migrate`."""
