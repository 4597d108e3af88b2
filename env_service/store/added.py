"""Tasks that were added while serving. Each transaction that adds some is the next revision."""

from __future__ import annotations

from collections.abc import Sequence

from sqlalchemy import Connection, func, select

from env_service.store import content
from env_service.store.database import Database
from env_service.store.engines import take_turns
from env_service.store.records import AddedTask
from env_service.store.schema import added_tasks
from whetstone.trees import Tree


async def save(database: Database, tasks: Sequence[AddedTask], trees: Sequence[Tree]) -> None:
    # Again, since a piece that was found in memory may not be stored, or not for long.
    bases = [None, *trees]
    pieces = (c for tree, base in zip(trees, bases, strict=False) for c in tree.content_since(base))
    await content.save_pieces(database, pieces)
    await database.write(lambda connection: _add_revision(connection, tasks))


def _add_revision(connection: Connection, tasks: Sequence[AddedTask]) -> None:
    take_turns(connection, "added tasks")
    revision = 1 + (connection.scalar(select(func.max(added_tasks.c.revision))) or 0)
    rows = {task.id: {**task._asdict(), "revision": revision} for task in tasks}
    connection.execute(added_tasks.delete().where(added_tasks.c.id.in_(rows)))
    connection.execute(added_tasks.insert(), list(rows.values()))


def since(connection: Connection, revision: int) -> tuple[int, list[AddedTask]]:
    """The latest revision, and the tasks added after `revision`."""
    newer = select(added_tasks).where(added_tasks.c.revision > revision)
    rows = connection.execute(newer).all()
    latest = max((row.revision for row in rows), default=revision)
    return latest, [AddedTask(row.id, row.tree, row.info) for row in rows]
