"""Each upload's list of files, and each bot's language. Workers fill them in for older uploads."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("bots", sa.Column("language", sa.Text(), nullable=True))
    op.add_column("uploads", sa.Column("listing", sa.LargeBinary(), nullable=True))
