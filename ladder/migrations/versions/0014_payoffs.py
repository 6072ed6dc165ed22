"""Mean payoffs on the leaderboard, and duels that are judged by them."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "payoff_totals",
        sa.Column("bot_id", WHOLE, sa.ForeignKey("bots.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("deals", WHOLE, nullable=False),
        sa.Column("total", sa.Double(), nullable=False),
        sa.Column("squares", sa.Double(), nullable=False),
    )
    for name in ("mean_payoff", "payoff_low", "payoff_high"):
        op.add_column("ratings", sa.Column(name, sa.Double()))
    op.add_column(
        "duels", sa.Column("judged_by", sa.Text(), nullable=False, server_default="deals")
    )
