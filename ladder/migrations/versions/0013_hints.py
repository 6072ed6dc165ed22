"""The earlier holders of a table's seats, and the hints that people have asked for."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("seats", sa.Column("holders", sa.JSON(none_as_null=True)))
    op.create_table(
        "hints",
        sa.Column(
            "table_id", WHOLE, sa.ForeignKey("tables.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("position", WHOLE, primary_key=True),
        sa.Column("rotation", WHOLE, nullable=False),
        sa.Column("made", WHOLE, nullable=False),
        sa.Column("answer", sa.JSON(none_as_null=True)),
    )
