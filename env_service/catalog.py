"""Which tasks there are, and how to pick one."""

from __future__ import annotations

import bisect
import difflib
import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Protocol

from whetstone.errors import BrokenTaskError, InvalidRequestError, TaskNotFoundError
from whetstone.tasks import Task, bundled_task_folders, find_task_folders, load_task, parse_scenario
from whetstone.tasks.task import SCENARIO
from whetstone.v1.episode_pb2 import TaskInfo

_SUGGESTION_CANDIDATES = 1000


class Criteria(NamedTuple):
    """Empty fields match every task."""

    kind: str = ""
    difficulty: str = ""
    split: str = ""


class Catalog(Protocol):
    def info(self, task_id: str) -> TaskInfo:
        """Raises TaskNotFoundError."""

    def count(self, criteria: Criteria) -> int: ...

    def page(self, criteria: Criteria, after_id: str, limit: int) -> Sequence[TaskInfo]:
        """Matching tasks in order of id."""

    def sample(self, criteria: Criteria, seed: int) -> str:
        """A matching task's id. Consecutive seeds visit every match once before any repeats."""

    def load(self, task_id: str) -> Task:
        """Reads a task, without its solution. It blocks."""


class _Listed(NamedTuple):
    folder: Path
    info: TaskInfo


class FolderCatalog:
    """The bundled task folders and a user's. Only their `scenario.yaml` is read until `load`."""

    def __init__(self, roots: Sequence[Path]) -> None:
        self._tasks = _index(bundled_task_folders()) | _index(_folders_under(roots))
        self._by_id: dict[Criteria, list[str]] = {}
        for task_id in sorted(self._tasks):
            for criteria in _criteria_met(self._tasks[task_id].info):
                self._by_id.setdefault(criteria, []).append(task_id)
        self._shuffled: dict[Criteria, list[str]] = {}

    def info(self, task_id: str) -> TaskInfo:
        return self._listed(task_id).info

    def count(self, criteria: Criteria) -> int:
        return len(self._by_id.get(criteria, ()))

    def page(self, criteria: Criteria, after_id: str, limit: int) -> Sequence[TaskInfo]:
        ids = self._by_id.get(criteria, [])
        start = bisect.bisect_right(ids, after_id)
        return [self._tasks[task_id].info for task_id in ids[start : start + limit]]

    def sample(self, criteria: Criteria, seed: int) -> str:
        if criteria not in self._by_id:
            wanted = [f"{name} {value!r}" for name, value in criteria._asdict().items() if value]
            raise TaskNotFoundError(f"no task has {' and '.join(wanted)}")
        if criteria not in self._shuffled:
            self._shuffled[criteria] = sorted(
                self._by_id[criteria], key=lambda task_id: hashlib.sha256(task_id.encode()).digest()
            )
        return self._shuffled[criteria][seed % self.count(criteria)]

    def load(self, task_id: str) -> Task:
        folder = self._listed(task_id).folder
        task = load_task(folder)
        if task.id != task_id:
            raise BrokenTaskError(f"{folder / SCENARIO}: slug: it has changed; restart the server")
        return replace(task, solution=None)

    def _listed(self, task_id: str) -> _Listed:
        if task_id in self._tasks:
            return self._tasks[task_id]
        typed = task_id[:200]
        ids = self._by_id.get(Criteria(), [])
        # In a large catalog, comparing with every id would hold up other calls.
        start = max(0, bisect.bisect(ids, typed) - _SUGGESTION_CANDIDATES // 2)
        close = difflib.get_close_matches(typed.lower(), ids[start:][:_SUGGESTION_CANDIDATES])
        hint = (
            f"Did you mean {', '.join(close)}?" if close else "`whetstone tasks list` names them."
        )
        raise TaskNotFoundError(f"there is no task {typed!r}. {hint}")


def _criteria_met(info: TaskInfo) -> set[Criteria]:
    return {
        Criteria(kind, difficulty, split)
        for kind in ("", info.kind)
        for difficulty in ("", info.difficulty)
        for split in ("", info.split)
    }


def _folders_under(roots: Sequence[Path]) -> Iterator[Path]:
    for root in roots:
        if not root.is_dir():
            raise InvalidRequestError(f"--tasks {root}: there is no such folder")
        if not (folders := list(find_task_folders(root))):
            raise InvalidRequestError(f"--tasks {root}: no folder under it has a {SCENARIO}")
        yield from folders


def _index(folders: Iterable[Path]) -> dict[str, _Listed]:
    tasks: dict[str, _Listed] = {}
    for folder in dict.fromkeys(folder.resolve() for folder in folders):
        info = _describe(folder)
        if other := tasks.get(info.id):
            raise BrokenTaskError(
                f"{folder / SCENARIO}: slug: {info.id!r} is also in {other.folder / SCENARIO}"
            )
        tasks[info.id] = _Listed(folder, info)
    return tasks


def _describe(folder: Path) -> TaskInfo:
    try:
        scenario = parse_scenario((folder / SCENARIO).read_bytes(), str(folder / SCENARIO))
    except OSError as error:
        raise BrokenTaskError(f"{error.filename}: {error.strerror}") from None
    return TaskInfo(
        id=scenario.slug,
        kind=scenario.kind,
        name=scenario.name or scenario.slug,
        description=scenario.description,
        difficulty=scenario.difficulty,
        split=scenario.split,
        max_steps=scenario.max_steps,
        verified=(folder / "solution").is_dir(),
    )
