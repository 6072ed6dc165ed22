"""Bots' names without case, for searching."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("bots", sa.Column("folded_name", sa.Text(), nullable=False, server_default=""))
    bots = sa.table("bots", sa.column("id"), sa.column("name"), sa.column("folded_name"))
    rows = op.get_bind().execute(sa.select(bots.c.id, bots.c.name))
    if folded := [{"bot": bot_id, "folded": name.casefold()} for bot_id, name in rows]:
        one = bots.update().where(bots.c.id == sa.bindparam("bot"))
        op.get_bind().execute(one.values(folded_name=sa.bindparam("folded")), folded)
