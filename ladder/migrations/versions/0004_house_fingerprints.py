"""The fingerprint of each house bot's code, filled in at the next start."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("bots", sa.Column("fingerprint", sa.Text(), nullable=True))
    # Jobs no longer have messages of their own.
    op.execute("ALTER TABLE jobs DROP COLUMN rung_at")
