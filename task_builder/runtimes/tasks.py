"""The runtimes of task folders and packs."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from runtimes.store import Store
from task_builder.folders.finding import chosen_folders, chosen_tasks
from task_builder.runtimes.building import build_runtime
from whetstone.errors import BrokenTaskError, InvalidRequestError
from whetstone.tasks import Task
from whetstone.tasks.packs import Pack
from whetstone.tasks.runtime import RUNTIME_LOCK, RuntimeLock
from whetstone.tasks.sources import index_sources


def with_lock(task: Task, lock: RuntimeLock) -> Task:
    changes = {RUNTIME_LOCK: lock.encoded(), "solution": task.solution}
    return Task.from_tree(task.tree.changed(changes))


def used_runtimes(names: Sequence[str]) -> dict[str, str]:
    """By digest, the id of one task that uses it."""
    return {task.runtime.digest: task.id for task in chosen_tasks(names) if task.runtime}


def build_for_tasks(names: Sequence[str], store: Store, *, fresh: bool) -> bool:
    """Prints what happens, and returns whether every task's runtime is now in the store."""
    index = index_sources(chosen_folders(names))
    renewed: set[str] = set()
    wanted = failed = 0
    for task_id, (_, source) in index.items():
        task = source.load(task_id)
        if not (recipe := task.scenario.runtime):
            continue
        wanted += 1
        is_pack, folder = isinstance(source, Pack), source.path.parent
        lock = _current_lock(task)
        # A pack's tasks were checked in the runtime that they name, so that one stays.
        if not (is_pack and lock and store.has_image(lock.digest)) or fresh:
            again = fresh and recipe.digest not in renewed
            say = partial(print, " ", flush=True)
            try:
                lock = build_runtime(recipe, task.repo, store, folder=folder, say=say, fresh=again)
            except InvalidRequestError as error:
                print(f"FAIL {task_id}: {error}")
                failed += 1
                continue
            renewed.add(recipe.digest)
        if lock != _current_lock(task) and is_pack:
            with Pack(source.path, writable=True) as pack:
                pack.add([with_lock(task, lock)])
        elif lock != _current_lock(task):
            (folder / RUNTIME_LOCK).write_bytes(lock.encoded())
        print(f"{task_id}  {lock.digest}", flush=True)
    print(f"{wanted - failed} of {wanted} tasks have their runtime." if wanted else _NONE)
    return not failed


_NONE = "None of these tasks has a `runtime:` in its scenario.yaml."


def _current_lock(task: Task) -> RuntimeLock | None:
    try:
        return task.runtime
    except BrokenTaskError:
        return None
