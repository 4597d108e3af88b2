"""The tables as they are today. A change here needs a migration, and a test compares the two.

Times are microseconds since 1970, which every database stores and compares alike.
"""

from __future__ import annotations

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB

metadata = MetaData()

content = Table(
    "content",
    metadata,
    Column("digest", LargeBinary, primary_key=True),
    # When it was last written, to within a while. Retention spares what is recent.
    Column("touched", BigInteger, nullable=False),
    Column("data", LargeBinary, nullable=False),
    # One of those in packing.py.
    Column("encoding", Integer, nullable=False, server_default=text("0")),
)

IS_IN_PARTS = text("encoding = 2")
Index(
    "content_in_parts",
    *content.c["digest", "touched"],
    sqlite_where=IS_IN_PARTS,
    postgresql_where=IS_IN_PARTS,
)

# Steps never change, so any number of episodes may share one.
steps = Table(
    "steps",
    metadata,
    Column("id", LargeBinary, primary_key=True),
    Column("parent", LargeBinary),
    # Only a reset has these two, since it is stored before the episodes that will share it.
    Column("task", LargeBinary),
    Column("touched", BigInteger),
    Column("number", Integer, nullable=False),
    Column("files", LargeBinary, nullable=False),
    Column("total_reward", Double, nullable=False),
    Column("state", Text, nullable=False),
    Column("action", LargeBinary),
    Column("result", LargeBinary, nullable=False),
    # Of the action and the result.
    Column("encoding", Integer, nullable=False, server_default=text("0")),
    Column("stored_bytes", BigInteger, nullable=False, server_default=text("0")),
    Column("tmp", LargeBinary),
)

episodes = Table(
    "episodes",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False, server_default=text("''")),
    Column("run", Text, nullable=False),
    Column("task_id", Text, nullable=False),
    Column("task_digest", LargeBinary, nullable=False),
    Column("kind", Text, nullable=False),
    Column("difficulty", Text, nullable=False),
    Column("split", Text, nullable=False),
    Column("prompt_version", Text, nullable=False),
    Column("seed", BigInteger, nullable=False),
    Column("mode", Text, nullable=False),
    Column("max_steps", Integer, nullable=False),
    Column("max_text_chars", Integer, nullable=False),
    Column("tool_set", Text, nullable=False, server_default=text("'standard'")),
    Column("parent_id", Text, nullable=False),
    Column("parent_step", Integer, nullable=False),
    Column("counted", Boolean, nullable=False),
    Column("head", LargeBinary, nullable=False),
    Column("step_count", Integer, nullable=False),
    Column("status", Text, nullable=False),
    Column("total_reward", Double, nullable=False),
    Column("final_score", Double),
    Column("flags", JSON, nullable=False),
    # PostgreSQL cannot compare the default of a plain JSON column.
    Column(
        "step_flags",
        JSON().with_variant(JSONB, "postgresql"),
        nullable=False,
        server_default=text("'[]'"),
    ),
    Column("created", BigInteger, nullable=False),
    Column("updated", BigInteger, nullable=False),
    Index("episodes_by_run", "run", "id"),
    Index("episodes_by_task", "task_id", "id"),
    Index("episodes_by_idleness", "status", "updated"),
    Index(
        "episodes_for_summaries",
        *("run", "task_id", "kind", "counted", "final_score", "owner", "created"),
    ),
)

IS_OPEN = text("status = 'open'")
Index("open_by_owner", episodes.c.owner, sqlite_where=IS_OPEN, postgresql_where=IS_OPEN)

_scored = text("final_score IS NOT NULL")
_rank = (episodes.c.final_score.desc(), episodes.c.step_count, episodes.c.updated)
for _name, _scope in (
    ("best_overall", ()),
    ("best_by_run", (episodes.c.run,)),
    ("best_by_task", (episodes.c.task_id,)),
):
    Index(_name, *_scope, *_rank, sqlite_where=_scored, postgresql_where=_scored)
Index(
    "scores_over_time",
    *episodes.c["run", "updated", "kind", "counted", "final_score", "owner"],
    sqlite_where=_scored,
    postgresql_where=_scored,
)

episode_flags = Table(
    "episode_flags",
    metadata,
    Column("flag", Text, primary_key=True),
    Column("episode_id", Text, primary_key=True),
)

transcripts = Table(
    "transcripts",
    metadata,
    Column("episode_id", Text, primary_key=True),
    # A Transcript message, compressed with zstd.
    Column("data", LargeBinary, nullable=False),
)

step_flags = Table(
    "step_flags",
    metadata,
    Column("flag", Text, primary_key=True),
    Column("episode_id", Text, primary_key=True),
)

requests = Table(
    "requests",
    metadata,
    Column("owner", Text, primary_key=True, server_default=text("''")),
    Column("id", Text, primary_key=True),
    Column("fingerprint", LargeBinary, nullable=False),
    Column("episode_ids", JSON, nullable=False),
    Column("step", LargeBinary),
    Column("created", BigInteger, nullable=False),
    Index("requests_by_age", "created"),
)

reported_scores = Table(
    "reported_scores",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False, server_default=text("''")),
    Column("run", Text, nullable=False),
    Column("task_id", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("score", Double, nullable=False),
    Column("created", BigInteger, nullable=False),
    Index("reported_for_summaries", "run", "kind", "score"),
)

curricula = Table(
    "curricula",
    metadata,
    Column("owner", Text, primary_key=True, server_default=text("''")),
    Column("run", Text, primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("level", Text, nullable=False),
    Column("recent_scores", JSON, nullable=False),
)

activity = Table(
    "activity",
    metadata,
    Column("run", Text, primary_key=True),
    Column("start", BigInteger, primary_key=True),
    Column("owner", Text, primary_key=True),
    Column("calls", BigInteger, nullable=False),
    Column("outages", BigInteger, nullable=False),
)

added_tasks = Table(
    "added_tasks",
    metadata,
    Column("id", Text, primary_key=True),
    Column("revision", BigInteger, nullable=False),
    Column("tree", LargeBinary, nullable=False),
    Column("info", LargeBinary, nullable=False),
    Index("added_tasks_by_revision", "revision"),
)
