"""Users, bots, matches, jobs, ratings, duels and contests."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "processes",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("role", sa.Text(), nullable=False),
        sa.Column("alive_until", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_processes")),
    )
    edition = op.create_table(
        "edition",
        sa.Column("id", WHOLE, nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_edition")),
    )
    op.bulk_insert(edition, [{"id": 1, "text": ""}])
    op.create_table(
        "allowances",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("full_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_allowances")),
    )
    op.create_table(
        "totals",
        sa.Column("ladder", sa.Text(), nullable=False),
        sa.Column("bots", sa.Text(), nullable=False),
        sa.Column("pattern", sa.Text(), nullable=False),
        sa.Column("deals", WHOLE, nullable=False),
        sa.Column("squares", WHOLE, nullable=False),
        sa.PrimaryKeyConstraint("ladder", "bots", "pattern", name=op.f("pk_totals")),
    )
    op.create_table(
        "users",
        sa.Column("id", WHOLE, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("folded_name", sa.Text(), nullable=False),
        sa.Column("password_hash", sa.Text(), nullable=True),
        sa.Column("roles", sa.JSON(), nullable=False),
        sa.Column("suspended", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_users")),
        sa.UniqueConstraint("folded_name", name=op.f("uq_users_folded_name")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "contests",
        sa.Column("id", WHOLE, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("organiser_id", WHOLE, nullable=False),
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.Column("limits", sa.JSON(), nullable=False),
        sa.Column("seats", WHOLE, nullable=False),
        sa.Column("deals", WHOLE, nullable=False),
        sa.Column("deadline", sa.Double(), nullable=False),
        sa.Column("deadline_text", sa.Text(), nullable=False),
        sa.Column("invite_code", sa.Text(), nullable=True),
        sa.Column("seed", sa.Text(), nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("matches", WHOLE, nullable=False),
        sa.Column("queued", WHOLE, nullable=False),
        sa.Column("standings", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["organiser_id"], ["users.id"], name=op.f("fk_contests_organiser_id")
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_contests")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_contests_status"), "contests", ["status"], unique=False)
    op.create_table(
        "tokens",
        sa.Column("id", WHOLE, nullable=False),
        sa.Column("user_id", WHOLE, nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("fk_tokens_user_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_tokens")),
        sa.UniqueConstraint("sha256", name=op.f("uq_tokens_sha256")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_tokens_user_id"), "tokens", ["user_id"], unique=False)
    op.create_table(
        "bots",
        sa.Column("id", WHOLE, nullable=False),
        sa.Column("owner_id", WHOLE, nullable=False),
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("ladder", sa.Text(), nullable=False),
        sa.Column("contest_id", WHOLE, nullable=True),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("version", WHOLE, nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("warning", sa.Text(), nullable=True),
        sa.Column("filename", sa.Text(), nullable=False),
        sa.Column("sha256", sa.Text(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("deals", WHOLE, nullable=False),
        sa.Column("fouled_deals", WHOLE, nullable=False),
        sa.Column("cpu_seconds", sa.Double(), nullable=False),
        sa.Column("fouling_streak", WHOLE, nullable=False),
        sa.Column("pause_reason", sa.Text(), nullable=True),
        sa.Column("disabled", sa.Boolean(), nullable=False),
        sa.Column("rehearsal_deal", WHOLE, nullable=True),
        sa.ForeignKeyConstraint(["contest_id"], ["contests.id"], name=op.f("fk_bots_contest_id")),
        sa.ForeignKeyConstraint(["owner_id"], ["users.id"], name=op.f("fk_bots_owner_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_bots")),
        sa.UniqueConstraint(
            "owner_id",
            "ladder",
            "name",
            "version",
            name=op.f("uq_bots_owner_id_ladder_name_version"),
        ),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_bots_ladder_status"), "bots", ["ladder", "status"], unique=False)
    op.create_table(
        "entrants",
        sa.Column("contest_id", WHOLE, nullable=False),
        sa.Column("user_id", WHOLE, nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["contest_id"], ["contests.id"], name=op.f("fk_entrants_contest_id")
        ),
        sa.ForeignKeyConstraint(["user_id"], ["users.id"], name=op.f("fk_entrants_user_id")),
        sa.PrimaryKeyConstraint("contest_id", "user_id", name=op.f("pk_entrants")),
    )
    op.create_table(
        "ladders",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("contest_id", WHOLE, nullable=True),
        sa.Column("revision", WHOLE, nullable=False),
        sa.Column("fitted_revision", WHOLE, nullable=False),
        sa.ForeignKeyConstraint(
            ["contest_id"], ["contests.id"], name=op.f("fk_ladders_contest_id")
        ),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_ladders")),
    )
    op.create_table(
        "duels",
        sa.Column("id", WHOLE, nullable=False),
        sa.Column("requester_id", WHOLE, nullable=False),
        sa.Column("new_id", WHOLE, nullable=False),
        sa.Column("old_id", WHOLE, nullable=False),
        sa.Column("filler_id", WHOLE, nullable=False),
        sa.Column("seed", sa.Text(), nullable=False),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.Column("cap", WHOLE, nullable=False),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("queued", WHOLE, nullable=False),
        sa.Column("judged", WHOLE, nullable=False),
        sa.Column("score", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["filler_id"], ["bots.id"], name=op.f("fk_duels_filler_id")),
        sa.ForeignKeyConstraint(["new_id"], ["bots.id"], name=op.f("fk_duels_new_id")),
        sa.ForeignKeyConstraint(["old_id"], ["bots.id"], name=op.f("fk_duels_old_id")),
        sa.ForeignKeyConstraint(["requester_id"], ["users.id"], name=op.f("fk_duels_requester_id")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_duels")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_duels_requester_id_id"), "duels", ["requester_id", "id"], unique=False)
    op.create_index(op.f("ix_duels_status"), "duels", ["status"], unique=False)
    op.create_table(
        "meetings",
        sa.Column("bot_id", WHOLE, nullable=False),
        sa.Column("opponent_id", WHOLE, nullable=False),
        sa.Column("wins", WHOLE, nullable=False),
        sa.Column("draws", WHOLE, nullable=False),
        sa.Column("losses", WHOLE, nullable=False),
        sa.ForeignKeyConstraint(["bot_id"], ["bots.id"], name=op.f("fk_meetings_bot_id")),
        sa.ForeignKeyConstraint(["opponent_id"], ["bots.id"], name=op.f("fk_meetings_opponent_id")),
        sa.PrimaryKeyConstraint("bot_id", "opponent_id", name=op.f("pk_meetings")),
    )
    op.create_table(
        "ratings",
        sa.Column("bot_id", WHOLE, nullable=False),
        sa.Column("elo", sa.Double(), nullable=False),
        sa.Column("low", sa.Double(), nullable=False),
        sa.Column("high", sa.Double(), nullable=False),
        sa.Column("deals", WHOLE, nullable=False),
        sa.Column("rank", WHOLE, nullable=True),
        sa.Column("best_rank", WHOLE, nullable=True),
        sa.Column("worst_rank", WHOLE, nullable=True),
        sa.Column("tied", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["bot_id"], ["bots.id"], name=op.f("fk_ratings_bot_id")),
        sa.PrimaryKeyConstraint("bot_id", name=op.f("pk_ratings")),
    )
    op.create_table(
        "uploads",
        sa.Column("bot_id", WHOLE, nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.Column("rehearsal", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(["bot_id"], ["bots.id"], name=op.f("fk_uploads_bot_id")),
        sa.PrimaryKeyConstraint("bot_id", name=op.f("pk_uploads")),
    )
    op.create_table(
        "matches",
        sa.Column("id", WHOLE, nullable=False),
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.Column("seed", sa.Text(), nullable=False),
        sa.Column("deals", WHOLE, nullable=False),
        sa.Column("block_size", WHOLE, nullable=False),
        sa.Column("rated", sa.Boolean(), nullable=False),
        sa.Column("visibility", sa.Text(), nullable=False),
        sa.Column("duel_id", WHOLE, nullable=True),
        sa.Column("contest_id", WHOLE, nullable=True),
        sa.Column("number", WHOLE, nullable=True),
        sa.Column("outcome", sa.LargeBinary(), nullable=True),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("digest", sa.Text(), nullable=True),
        sa.Column("decisions", WHOLE, nullable=True),
        sa.Column("requester_id", WHOLE, nullable=True),
        sa.Column("rerun_of", WHOLE, nullable=True),
        sa.Column("difference", sa.Text(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("finished_at", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(
            ["contest_id"], ["contests.id"], name=op.f("fk_matches_contest_id")
        ),
        sa.ForeignKeyConstraint(["duel_id"], ["duels.id"], name=op.f("fk_matches_duel_id")),
        sa.ForeignKeyConstraint(
            ["requester_id"], ["users.id"], name=op.f("fk_matches_requester_id")
        ),
        sa.ForeignKeyConstraint(["rerun_of"], ["matches.id"], name=op.f("fk_matches_rerun_of")),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_matches")),
        sa.UniqueConstraint("contest_id", "number", name=op.f("uq_matches_contest_id_number")),
        sa.UniqueConstraint("duel_id", "number", name=op.f("uq_matches_duel_id_number")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_matches_visibility_id"), "matches", ["visibility", "id"], unique=False)
    op.create_table(
        "entries",
        sa.Column("match_id", WHOLE, nullable=False),
        sa.Column("position", WHOLE, nullable=False),
        sa.Column("bot_id", WHOLE, nullable=False),
        sa.Column("points", sa.Double(), nullable=True),
        sa.Column("cpu_seconds", sa.Double(), nullable=True),
        sa.Column("fouls", sa.JSON(), nullable=False),
        sa.Column("log", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(["bot_id"], ["bots.id"], name=op.f("fk_entries_bot_id")),
        sa.ForeignKeyConstraint(["match_id"], ["matches.id"], name=op.f("fk_entries_match_id")),
        sa.PrimaryKeyConstraint("match_id", "position", name=op.f("pk_entries")),
    )
    op.create_index(
        op.f("ix_entries_bot_id_match_id"), "entries", ["bot_id", "match_id"], unique=False
    )
    op.create_table(
        "tables",
        sa.Column("id", WHOLE, nullable=False),
        sa.Column("host_id", WHOLE, nullable=False),
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.Column("seed", sa.Text(), nullable=False),
        sa.Column("moves", sa.JSON(), nullable=False),
        sa.Column("invitation", sa.Text(), nullable=False),
        sa.Column("listed", sa.Boolean(), nullable=False),
        sa.Column("finished", sa.Boolean(), nullable=False),
        sa.Column("notices", sa.JSON(), nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("rematch_id", WHOLE, nullable=True),
        sa.Column("revision", sa.Text(), nullable=False),
        sa.Column("changed_at", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["host_id"], ["users.id"], name=op.f("fk_tables_host_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_tables")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_tables_host_id"), "tables", ["host_id"])
    op.create_index(op.f("ix_tables_finished_changed_at"), "tables", ["finished", "changed_at"])
    op.create_table(
        "seats",
        sa.Column("table_id", WHOLE, nullable=False),
        sa.Column("position", WHOLE, nullable=False),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("user_id", WHOLE, nullable=True),
        sa.Column("guest", sa.Text(), nullable=True),
        sa.Column("bot_id", WHOLE, nullable=True),
        sa.Column("since", WHOLE, nullable=False),
        sa.Column("reports", sa.LargeBinary(), nullable=True),
        sa.ForeignKeyConstraint(["bot_id"], ["bots.id"], name=op.f("fk_seats_bot_id")),
        sa.ForeignKeyConstraint(
            ["table_id"], ["tables.id"], name=op.f("fk_seats_table_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["user_id"], ["users.id"], name=op.f("fk_seats_user_id"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("table_id", "position", name=op.f("pk_seats")),
    )
    op.create_index(op.f("ix_seats_user_id"), "seats", ["user_id"])
    op.create_index(op.f("ix_seats_guest"), "seats", ["guest"])
    op.create_table(
        "jobs",
        sa.Column("id", WHOLE, nullable=False),
        sa.Column("bot_id", WHOLE, nullable=True),
        sa.Column("match_id", WHOLE, nullable=True),
        sa.Column("table_id", WHOLE, nullable=True),
        sa.Column("queue", sa.Text(), nullable=False),
        sa.Column("attempts", WHOLE, nullable=False),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("created_at", sa.Double(), nullable=False),
        sa.Column("rung_at", sa.Double(), nullable=True),
        sa.Column("worker", sa.Text(), nullable=True),
        sa.Column("lease", sa.Text(), nullable=True),
        sa.Column("held_until", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(["bot_id"], ["bots.id"], name=op.f("fk_jobs_bot_id")),
        sa.ForeignKeyConstraint(["match_id"], ["matches.id"], name=op.f("fk_jobs_match_id")),
        sa.ForeignKeyConstraint(
            ["table_id"], ["tables.id"], name=op.f("fk_jobs_table_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_jobs")),
        sa.UniqueConstraint("table_id", name=op.f("uq_jobs_table_id")),
        sa.UniqueConstraint("bot_id", name=op.f("uq_jobs_bot_id")),
        sa.UniqueConstraint("match_id", name=op.f("uq_jobs_match_id")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_matches_status"), "matches", ["status"], unique=False)
    op.create_index(op.f("ix_jobs_queue_id"), "jobs", ["queue", "id"], unique=False)
    op.create_index(op.f("ix_jobs_held_until"), "jobs", ["held_until"], unique=False)
    op.create_table(
        "records",
        sa.Column("match_id", WHOLE, nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["match_id"], ["matches.id"], name=op.f("fk_records_match_id")),
        sa.PrimaryKeyConstraint("match_id", name=op.f("pk_records")),
    )
