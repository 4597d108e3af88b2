"""The flags that an episode had before its final grade.

No row is rewritten: an earlier episode's are in its log alone.
"""

from __future__ import annotations

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "5"
down_revision = "4"


def upgrade() -> None:
    kind = sa.JSON().with_variant(JSONB, "postgresql")
    op.add_column(
        "episodes", sa.Column("step_flags", kind, nullable=False, server_default=sa.text("'[]'"))
    )
    op.create_table(
        "step_flags",
        sa.Column("flag", sa.Text, primary_key=True),
        sa.Column("episode_id", sa.Text, primary_key=True),
    )
