"""Compressed content and steps, each step's /tmp, and the bytes that its episode has stored.

No row is rewritten: those of version 1 are plain, which is encoding 0.
"""

from __future__ import annotations

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    for table, name, kind in (
        ("content", "encoding", sa.Integer()),
        ("steps", "encoding", sa.Integer()),
        ("steps", "stored_bytes", sa.BigInteger()),
    ):
        op.add_column(table, sa.Column(name, kind, nullable=False, server_default=sa.text("0")))
    op.add_column("steps", sa.Column("tmp", sa.LargeBinary))
    in_parts = sa.text("encoding = 2")
    op.create_index(
        "content_in_parts",
        "content",
        ["digest", "touched"],
        sqlite_where=in_parts,
        postgresql_where=in_parts,
    )
