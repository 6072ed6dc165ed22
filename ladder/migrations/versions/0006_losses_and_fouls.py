"""Whether each bot lost or fouled in a match, so that those matches can be listed by an index."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    for name in ("lost", "fouled"):
        op.add_column(
            "entries", sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
        )
    op.execute("UPDATE entries SET fouled = TRUE WHERE CAST(fouls AS TEXT) != '[]'")
    op.execute(
        "UPDATE entries SET lost = TRUE WHERE EXISTS (SELECT 1 FROM entries AS other"
        " WHERE other.match_id = entries.match_id AND other.bot_id != entries.bot_id"
        " AND other.points > entries.points)"
    )
    for name in ("lost", "fouled"):
        op.create_index(
            f"ix_entries_{name}",
            "entries",
            ["bot_id", "match_id"],
            sqlite_where=sa.text(f"{name} = 1"),
            postgresql_where=sa.text(name),
        )
