"""Writes tasks out as folders, to read or edit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from whetstone.errors import InvalidRequestError, TaskNotFoundError
from whetstone.folders import write_folder
from whetstone.tasks.sources import find_sources, index_sources


def unpack_tasks(packs: Path, task_ids: Sequence[str], out: Path) -> Iterator[Path]:
    """Each folder, as it is written. No ids means every task."""
    index = index_sources(find_sources(packs))
    if unknown := set(task_ids) - index.keys():
        raise TaskNotFoundError(f"{packs} has no task {min(unknown)!r}")
    for task_id in dict.fromkeys(task_ids or index):
        task = index[task_id][1].load(task_id)
        folder = out / task.id.replace("/", "--")
        if folder.exists():
            raise InvalidRequestError(f"{folder} exists already")
        try:
            write_folder(task.tree.changed({"solution": task.solution}), folder)
        except OSError as error:
            raise InvalidRequestError(f"{error.filename}: {error.strerror}") from None
        yield folder
