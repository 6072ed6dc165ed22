"""Private runs of a bot, and their jobs."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"

WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "trials",
        sa.Column("id", WHOLE, primary_key=True),
        sa.Column("user_id", WHOLE, sa.ForeignKey("users.id"), nullable=False, index=True),
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("filename", sa.Text()),
        sa.Column("content", sa.LargeBinary()),
        sa.Column("contest_id", WHOLE, sa.ForeignKey("contests.id")),
        sa.Column("match_id", WHOLE, sa.ForeignKey("matches.id"), index=True),
        sa.Column("position", WHOLE),
        sa.Column("deal", WHOLE),
        sa.Column("rotation", WHOLE),
        sa.Column("is_over", sa.Boolean(), nullable=False),
        sa.Column("error", sa.Text()),
        sa.Column("record", sa.LargeBinary()),
        sa.Column("fouls", sa.JSON(), nullable=False),
        sa.Column("log", sa.LargeBinary()),
        sqlite_autoincrement=True,
    )
    # Alembic would add the constraint apart from its column, which SQLite cannot do.
    op.execute(
        f"ALTER TABLE jobs ADD COLUMN trial_id {WHOLE.compile(op.get_bind().dialect)} "
        "CONSTRAINT fk_jobs_trial_id REFERENCES trials (id)"
    )
    op.create_index("ix_jobs_trial_id", "jobs", ["trial_id"])
