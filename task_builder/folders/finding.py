"""Finds the tasks that a command's arguments name."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from whetstone.errors import TaskNotFoundError
from whetstone.tasks import Task, bundled_task_folders
from whetstone.tasks.sources import find_sources, index_sources
from whetstone.tasks.task import SCENARIO


def chosen_folders(names: Sequence[str]) -> list[Path]:
    """The task folders and packs to serve, for `Client.local(tasks=...)`.

    Each name is a pack, a folder that holds tasks, or a bundled task's id. None means all bundled.
    """
    if not names:
        return list(bundled_task_folders())
    bundled = index_sources(bundled_task_folders())
    found: list[Path] = []
    for name in names:
        path = Path(name).expanduser()
        if name in bundled and not (path / SCENARIO).exists():
            found.append(bundled[name][1].path.parent)
        elif path.exists():
            found += find_sources(path)
        else:
            raise TaskNotFoundError(
                f"{name} is neither a folder nor a bundled task. See `whetstone tasks list`."
            )
    return list(dict.fromkeys(path.resolve() for path in found))


def chosen_tasks(names: Sequence[str]) -> Iterator[Task]:
    """The tasks in `chosen_folders`, with their solutions, read one at a time."""
    for task_id, (_, source) in index_sources(chosen_folders(names)).items():
        yield source.load(task_id)
