"""Each job's share and progress, the finished pieces of matches, and cancelled work."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

_WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "shares",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("clock", sa.Double(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("hour", _WHOLE, nullable=False),
        sa.Column("this_hour", sa.Double(), nullable=False),
        sa.Column("last_hour", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_shares"),
    )
    op.create_index("ix_shares_clock", "shares", ["clock"])
    op.create_table(
        "pieces",
        sa.Column("job_id", _WHOLE, nullable=False),
        sa.Column("legs_done", _WHOLE, nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["job_id"], ["jobs.id"], name="fk_pieces_job_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("job_id", "legs_done", name="pk_pieces"),
    )
    op.execute("ALTER TABLE jobs RENAME COLUMN created_at TO waiting_since")
    op.add_column("jobs", sa.Column("share", sa.Text(), nullable=False, server_default="service"))
    for name in ("seconds_used", "seconds_left", "progress"):
        op.add_column("jobs", sa.Column(name, sa.Double(), nullable=False, server_default="0"))
    for table, name in (("jobs", "is_long"), ("matches", "cancelled"), ("duels", "cancelled")):
        op.add_column(
            table, sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
        )
    op.drop_index("ix_jobs_queue_id", "jobs")
    op.create_index(
        "ix_jobs_share_queue_waiting_since", "jobs", ["share", "queue", "waiting_since"]
    )
    op.execute(
        """UPDATE jobs SET seconds_left = 1, share = coalesce(
            (SELECT 'user ' || owner_id FROM bots WHERE id = jobs.bot_id),
            (SELECT coalesce('contest ' || contest_id, 'user ' || requester_id, 'ladder ' || game)
             FROM matches WHERE id = jobs.match_id),
            'service')"""
    )
    # A match that was taken back from a worker used to return as urgent.
    op.execute(
        """UPDATE jobs SET queue = 'matches'
        WHERE EXISTS (SELECT 1 FROM matches WHERE id = jobs.match_id AND NOT rated)"""
    )
    for table in ("matches", "duels"):
        op.execute(
            f"""UPDATE {table} SET cancelled = true
            WHERE status = 'failed' AND error = 'one of its bots was disabled or deleted'"""
        )
