"""Baselines, the entries' results against them, overrides, and the search for copied code."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("bots", sa.Column("program_sha256", sa.Text()))
    op.add_column("entrants", sa.Column("override_points", sa.Double()))
    op.add_column("entrants", sa.Column("override_note", sa.Text()))
    op.add_column(
        "contests", sa.Column("grading_seed", sa.Text(), nullable=False, server_default="")
    )
    op.add_column(
        "contests",
        sa.Column("grades_released", sa.Boolean(), nullable=False, server_default=sa.false()),
    )
    op.add_column(
        "contests", sa.Column("graded_revision", WHOLE, nullable=False, server_default="-1")
    )
    contests = sa.table("contests", sa.column("id"), sa.column("grading_seed"))
    for contest_id in op.get_bind().scalars(sa.select(contests.c.id)).all():
        own = contests.update().where(contests.c.id == contest_id)
        op.execute(own.values(grading_seed=secrets.token_hex(16)))
    op.create_table(
        "baselines",
        sa.Column("id", WHOLE, primary_key=True),
        sa.Column("contest_id", WHOLE, sa.ForeignKey("contests.id"), nullable=False, index=True),
        sa.Column("bot_id", WHOLE, sa.ForeignKey("bots.id"), nullable=False),
        sa.Column("share", sa.Double(), nullable=False),
        sa.Column("points", sa.Double(), nullable=False),
        sa.Column("hidden", sa.Boolean(), nullable=False),
        sa.Column("cap", WHOLE, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "evaluations",
        sa.Column("id", WHOLE, primary_key=True),
        sa.Column("baseline_id", WHOLE, sa.ForeignKey("baselines.id"), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("is_practice", sa.Boolean(), nullable=False),
        sa.Column("bot_id", WHOLE, sa.ForeignKey("bots.id"), nullable=False),
        sa.Column("seed", sa.Text(), nullable=False),
        sa.Column("rounds", sa.JSON(), nullable=False),
        sa.Column("match_id", WHOLE, sa.ForeignKey("matches.id")),
        sa.Column("finished", sa.Boolean(), nullable=False, index=True),
        sa.UniqueConstraint("baseline_id", "key"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "comparisons",
        sa.Column("contest_id", WHOLE, sa.ForeignKey("contests.id"), primary_key=True),
        sa.Column("bot_ids", sa.JSON(), nullable=False),
        sa.Column("pairs", sa.JSON(), nullable=False),
        sa.Column("pending", sa.Boolean(), nullable=False),
    )
