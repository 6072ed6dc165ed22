"""Finals that go in rounds. Those that have begun stay round robins, scored as they were."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"

WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("contests", sa.Column("final_deals", WHOLE))
    for name in ("paired", "method"):
        op.add_column("contests", sa.Column(name, WHOLE, nullable=False, server_default="0"))
    for name in ("pairings", "history"):
        op.add_column("contests", sa.Column(name, sa.JSON()))
    op.execute("UPDATE contests SET paired = matches")
