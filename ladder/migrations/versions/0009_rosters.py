"""Rosters, teams, staff, extensions, private contests, frozen finalists, and ways to sign in."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())


def upgrade() -> None:
    for name in ("email", "sso_subject", "reset_sha256"):
        op.add_column("users", sa.Column(name, sa.Text()))
        op.create_index(f"ix_users_{name}", "users", [name], unique=name == "sso_subject")
    op.add_column("users", sa.Column("reset_expires", sa.Double()))
    op.add_column("bots", _flag("late"))
    for name in ("private", "staff_read_early", "sources_downloaded", "reopened_after_download"):
        op.add_column("contests", _flag(name))
    op.add_column("contests", sa.Column("team_size", WHOLE, nullable=False, server_default="1"))
    op.add_column("contests", sa.Column("platform", sa.Text()))
    op.add_column(
        "contests", sa.Column("finalist_ids", sa.JSON(), nullable=False, server_default="[]")
    )
    op.create_table(
        "staff",
        sa.Column("contest_id", WHOLE, sa.ForeignKey("contests.id"), primary_key=True),
        sa.Column("user_id", WHOLE, sa.ForeignKey("users.id"), primary_key=True),
    )
    op.create_table(
        "teams",
        sa.Column("account_id", WHOLE, sa.ForeignKey("users.id"), primary_key=True),
        sa.Column("contest_id", WHOLE, sa.ForeignKey("contests.id"), nullable=False, index=True),
        sa.Column("code", sa.Text()),
    )
    _rebuild_entrants()
    _freeze_finalists()


def _rebuild_entrants() -> None:
    """The table gets a key of its own, since a student on a roster may have no account."""
    old = sa.text("SELECT contest_id, user_id, created_at FROM entrants ORDER BY created_at")
    rows = [{**row._asdict(), "details": {}} for row in op.get_bind().execute(old)]
    op.drop_table("entrants")
    entrants = op.create_table(
        "entrants",
        sa.Column("id", WHOLE, primary_key=True),
        sa.Column("contest_id", WHOLE, sa.ForeignKey("contests.id"), nullable=False),
        sa.Column("user_id", WHOLE, sa.ForeignKey("users.id"), index=True),
        sa.Column("team_id", WHOLE, sa.ForeignKey("teams.account_id")),
        sa.Column("full_name", sa.Text()),
        sa.Column("email", sa.Text()),
        sa.Column("student_id", sa.Text()),
        sa.Column("details", sa.JSON(), nullable=False),
        sa.Column("link_sha256", sa.Text(), index=True),
        sa.Column("link_expires", sa.Double()),
        _flag("link_mailed"),
        _flag("made_account"),
        sa.Column("extension", sa.Double()),
        sa.Column("extension_text", sa.Text()),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.UniqueConstraint("contest_id", "user_id"),
        sqlite_autoincrement=True,
    )
    if rows:
        op.bulk_insert(entrants, rows)


def _freeze_finalists() -> None:
    """Until this schema, a final that had begun was among its contest's active uploads."""
    active = sa.text(
        "SELECT bots.name, bots.id, contests.id FROM bots "
        "JOIN contests ON contests.id = bots.contest_id JOIN users ON users.id = bots.owner_id "
        "WHERE contests.status IN ('running', 'stalled', 'finished') "
        "AND bots.status = 'active' AND users.folded_name != 'house'"
    )
    finalists: dict[int, list[int]] = {}
    for _, bot_id, contest_id in sorted(map(tuple, op.get_bind().execute(active))):
        finalists.setdefault(contest_id, []).append(bot_id)
    contests = sa.table("contests", sa.column("id"), sa.column("finalist_ids", sa.JSON()))
    for contest_id, ids in finalists.items():
        op.execute(contests.update().where(contests.c.id == contest_id).values(finalist_ids=ids))
