"""Games played under each version of each game's rules, filled in at the next start."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "rules",
        sa.Column("game", sa.Text(), primary_key=True),
        sa.Column("version", WHOLE, primary_key=True),
        sa.Column("is_current", sa.Boolean(), nullable=False),
        sa.Column("specimen", sa.JSON(), nullable=False),
        sa.Column("code", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
    )
