"""The tools that each episode offers. Earlier ones had the standard set."""

from __future__ import annotations

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"


def upgrade() -> None:
    column = sa.Column("tool_set", sa.Text, nullable=False, server_default=sa.text("'standard'"))
    op.add_column("episodes", column)
