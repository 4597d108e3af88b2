"""The first tables."""

from __future__ import annotations

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "content",
        sa.Column("digest", sa.LargeBinary, primary_key=True),
        *_required(sa.BigInteger, "touched"),
        *_required(sa.LargeBinary, "data"),
    )
    op.create_table(
        "steps",
        sa.Column("id", sa.LargeBinary, primary_key=True),
        sa.Column("parent", sa.LargeBinary),
        sa.Column("task", sa.LargeBinary),
        sa.Column("touched", sa.BigInteger),
        *_required(sa.Integer, "number"),
        *_required(sa.LargeBinary, "files"),
        *_required(sa.Double, "total_reward"),
        *_required(sa.Text, "state"),
        sa.Column("action", sa.LargeBinary),
        *_required(sa.LargeBinary, "result"),
    )
    _create_episodes()
    op.create_table(
        "episode_flags",
        sa.Column("flag", sa.Text, primary_key=True),
        sa.Column("episode_id", sa.Text, primary_key=True),
    )
    op.create_table(
        "requests",
        sa.Column("owner", sa.Text, primary_key=True, server_default=""),
        sa.Column("id", sa.Text, primary_key=True),
        *_required(sa.LargeBinary, "fingerprint"),
        *_required(sa.JSON, "episode_ids"),
        sa.Column("step", sa.LargeBinary),
        *_required(sa.BigInteger, "created"),
    )
    op.create_index("requests_by_age", "requests", ["created"])
    op.create_table(
        "reported_scores",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False, server_default=""),
        *_required(sa.Text, "run", "task_id", "kind"),
        *_required(sa.Double, "score"),
        *_required(sa.BigInteger, "created"),
    )
    op.create_index("reported_for_summaries", "reported_scores", ["run", "kind", "score"])
    op.create_table(
        "curricula",
        sa.Column("owner", sa.Text, primary_key=True, server_default=""),
        sa.Column("run", sa.Text, primary_key=True),
        sa.Column("kind", sa.Text, primary_key=True),
        *_required(sa.Text, "level"),
        *_required(sa.JSON, "recent_scores"),
    )
    op.create_table(
        "activity",
        sa.Column("run", sa.Text, primary_key=True),
        sa.Column("start", sa.BigInteger, primary_key=True),
        sa.Column("owner", sa.Text, primary_key=True),
        *_required(sa.BigInteger, "calls", "outages"),
    )
    op.create_table(
        "added_tasks",
        sa.Column("id", sa.Text, primary_key=True),
        *_required(sa.BigInteger, "revision"),
        *_required(sa.LargeBinary, "tree", "info"),
    )
    op.create_index("added_tasks_by_revision", "added_tasks", ["revision"])


def _create_episodes() -> None:
    op.create_table(
        "episodes",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False, server_default=""),
        *_required(sa.Text, "run", "task_id", "kind", "difficulty", "split", "prompt_version"),
        *_required(sa.Text, "mode", "parent_id", "status"),
        *_required(sa.LargeBinary, "task_digest", "head"),
        *_required(sa.Integer, "max_steps", "max_text_chars", "parent_step", "step_count"),
        *_required(sa.BigInteger, "seed", "created", "updated"),
        *_required(sa.Boolean, "counted"),
        *_required(sa.Double, "total_reward"),
        sa.Column("final_score", sa.Double),
        *_required(sa.JSON, "flags"),
    )
    op.create_index("episodes_by_run", "episodes", ["run", "id"])
    op.create_index("episodes_by_task", "episodes", ["task_id", "id"])
    op.create_index("episodes_by_idleness", "episodes", ["status", "updated"])
    op.create_index(
        "episodes_for_summaries",
        "episodes",
        ["run", "task_id", "kind", "counted", "final_score", "owner", "created"],
    )
    is_open = sa.text("status = 'open'")
    op.create_index(
        "open_by_owner", "episodes", ["owner"], sqlite_where=is_open, postgresql_where=is_open
    )
    scored = sa.text("final_score IS NOT NULL")
    op.create_index(
        "scores_over_time",
        "episodes",
        ["run", "updated", "kind", "counted", "final_score", "owner"],
        sqlite_where=scored,
        postgresql_where=scored,
    )
    for name, scope in (
        ("best_overall", []),
        ("best_by_run", ["run"]),
        ("best_by_task", ["task_id"]),
    ):
        op.create_index(
            name,
            "episodes",
            [*scope, sa.text("final_score DESC"), "step_count", "updated"],
            sqlite_where=scored,
            postgresql_where=scored,
        )


def _required(column_type: type[sa.types.TypeEngine[Any]], *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, column_type, nullable=False) for name in names]
