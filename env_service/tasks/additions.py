"""Adds tasks to the store, and brings those that any replica added into this one's catalog."""

from __future__ import annotations

import asyncio

from sqlalchemy import Connection

from env_service.store import added, content
from env_service.store.database import Database
from env_service.store.records import AddedTask
from env_service.tasks.catalog import Catalog
from whetstone.errors import InfrastructureError, InvalidRequestError
from whetstone.tasks.task import Task, describe
from whetstone.trees import Blob, Tree
from whetstone.uploads import MAX_TASKS
from whetstone.v1.env_pb2 import AddTasksRequest


class Additions:
    def __init__(self, catalog: Catalog, database: Database) -> None:
        self._catalog = catalog
        self._database = database
        self._revision = 0
        self._refreshing = asyncio.Lock()

    async def add(self, call: AddTasksRequest) -> None:
        if len(call.tasks) > MAX_TASKS:
            raise InvalidRequestError(f"a call may add up to {MAX_TASKS} tasks")
        await content.save_pieces(self._database, map(Blob.of, call.content))
        if not call.tasks:
            return

        def read(connection: Connection) -> list[Task]:
            return [Task.from_tree(_uploaded(connection, new.tree)) for new in call.tasks]

        tasks = await self._database.read(read)
        rows = [
            AddedTask(
                task.id,
                task.tree.digest,
                describe(task.scenario, verified=new.verified).SerializeToString(),
            )
            for task, new in zip(tasks, call.tasks, strict=True)
        ]
        await added.save(self._database, rows, [task.tree for task in tasks])
        await self.refresh()

    async def refresh(self) -> None:
        async with self._refreshing:
            revision = self._revision
            self._revision, tasks = await self._database.read(lambda c: added.since(c, revision))
            if tasks:
                self._catalog.add(tasks)

    async def known(self, task_id: str) -> str:
        """Looks for an unknown id in the store, as another replica may just have added it."""
        if task_id not in self._catalog:
            await self.refresh()
        return task_id


def _uploaded(connection: Connection, digest: bytes) -> Tree:
    try:
        return content.load_tree(connection, digest)
    except InfrastructureError:  # A database's own errors become these only later.
        raise InvalidRequestError(f"part of the task {digest[:32].hex()} was not sent") from None
