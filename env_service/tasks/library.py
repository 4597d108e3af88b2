"""Tasks and workspaces in memory, within bounds, read from the catalog or the store as needed."""

from __future__ import annotations

import asyncio

from env_service.store.episodes import EpisodeStore
from env_service.tasks.catalog import Catalog
from service_base.carried_start import note_name
from service_base.content import ContentCache
from service_base.shared_results import SharedResults
from whetstone.tasks import Task
from whetstone.trees import EMPTY, Tree

# A task's parsed files, and the objects that hold its tree.
_TASK_OVERHEAD = 50_000
_ENTRY_OVERHEAD = 400


def _weigh(task: Task) -> int:
    return _TASK_OVERHEAD + task.tree.size + _ENTRY_OVERHEAD * task.tree.count


class Library:
    def __init__(self, catalog: Catalog, store: EpisodeStore, max_bytes: int) -> None:
        self._catalog = catalog
        self._store = store
        self._workspaces = ContentCache(max_bytes)
        # Tasks count toward the workspaces' budget too, so they may take only half of it.
        self._tasks: SharedResults[Task] = SharedResults(
            max_bytes // 2, name="tasks", weigh=lambda task: min(_weigh(task), max_bytes // 8)
        )

    async def current_task(self, task_id: str) -> Task:
        """The version that new episodes get."""
        if added := self._catalog.added(task_id):
            return await self.stored_task(added.tree)
        return await self._tasks.get(
            task_id, lambda: asyncio.to_thread(self._catalog.load, task_id)
        )

    async def start_note(self, task_id: str) -> str:
        """What the task's pack carries of its start, if anything."""
        pack = self._catalog.pack_of(task_id)
        return await asyncio.to_thread(pack.note, note_name(task_id)) if pack else ""

    async def stored_task(self, digest: bytes) -> Task:
        """The version that an episode began with, whatever has become of its folder."""

        async def load() -> Task:
            return await asyncio.to_thread(Task.from_tree, await self.tree(digest))

        return await self._tasks.get(digest, load)

    async def tree(self, digest: bytes | None) -> Tree:
        if digest is None:
            return EMPTY
        return self.keep(Tree.in_memory(digest) or await self._store.tree(digest))

    def keep(self, tree: Tree) -> Tree:
        return self._workspaces.keep(tree)
