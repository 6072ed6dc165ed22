"""The forms that were sent a short while ago."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "submissions",
        sa.Column("sha256", sa.Text(), primary_key=True),
        sa.Column("expires", sa.Double(), nullable=False),
        sa.Column("location", sa.Text()),
        sa.Column("user_id", WHOLE, sa.ForeignKey("users.id", ondelete="CASCADE")),
    )
