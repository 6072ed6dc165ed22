"""The rules that a table is played by, and which bots date from before the rule on imports."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    whole = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
    op.add_column("tables", sa.Column("rules_version", whole, nullable=False, server_default="1"))
    op.add_column(
        "bots",
        sa.Column("may_import_private", sa.Boolean(), nullable=False, server_default=sa.true()),
    )
