"""Which tasks there are, and how to pick one."""

from __future__ import annotations

import bisect
import difflib
import hashlib
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from env_service.store.records import AddedTask
from whetstone.errors import TaskNotFoundError
from whetstone.tasks import Task
from whetstone.tasks.packs import Label, Pack
from whetstone.tasks.sources import index_served
from whetstone.v1.episode_pb2 import TaskInfo

_SUGGESTION_CANDIDATES = 1000


class Criteria(NamedTuple):
    """Empty fields match every task."""

    kind: str = ""
    difficulty: str = ""
    split: str = ""

    def met_by(self, other: Criteria) -> bool:
        return all(wanted in ("", value) for wanted, value in zip(self, other, strict=True))


def _among(ids: list[str], wanted: Container[str] | None) -> list[str]:
    return ids if wanted is None else [task_id for task_id in ids if task_id in wanted]


class Catalog:
    """The bundled tasks, a user's folders and packs, and those added to the store. The last win."""

    def __init__(self, roots: Sequence[Path]) -> None:
        self._on_disk = index_served(roots)
        self._added: dict[str, AddedTask] = {}
        self._labels = {task_id: label for task_id, (label, _) in self._on_disk.items()}
        self._regroup()

    def add(self, tasks: Iterable[AddedTask]) -> None:
        for task in tasks:
            self._added[task.id] = task
            self._labels[task.id] = Label.of(TaskInfo.FromString(task.info))
        self._regroup()

    def _regroup(self) -> None:
        self._groups: dict[tuple[str, ...], list[str]] = {}
        for label in self._labels.values():
            self._groups.setdefault(label[1:], []).append(label.id)
        self._by_id: dict[Criteria, list[str]] = {}
        self._shuffled: dict[Criteria, list[str]] = {}

    def __contains__(self, task_id: str) -> bool:
        return task_id in self._labels

    def info(self, task_id: str) -> TaskInfo:
        if added := self.added(task_id):
            return TaskInfo.FromString(added.info)
        return self._on_disk[task_id][1].info(task_id)

    def added(self, task_id: str) -> AddedTask | None:
        """None for a task on disk. Raises TaskNotFoundError."""
        if task_id not in self:
            raise self._not_found(task_id[:200])
        return self._added.get(task_id)

    def load(self, task_id: str) -> Task:
        """Reads a task on disk, without its solution. It blocks."""
        return replace(self._on_disk[task_id][1].load(task_id), solution=None)

    def pack_of(self, task_id: str) -> Pack | None:
        _, source = self._on_disk.get(task_id, (None, None))
        return source if isinstance(source, Pack) else None

    def count(self, criteria: Criteria) -> int:
        return len(self._matching(criteria))

    def find(
        self,
        criteria: Criteria,
        after_id: str = "",
        *,
        among: Container[str] | None = None,
        in_id: str = "",
        anywhere: str = "",
    ) -> Iterator[TaskInfo]:
        """Matching tasks in order of id. They are read as they are taken, which blocks."""
        ids = _among(self._matching(criteria), among)
        in_id, anywhere = in_id.strip().lower(), _flattened(anywhere)
        rest = islice(ids, bisect.bisect_right(ids, after_id), None)
        tasks = (self.info(task_id) for task_id in rest if in_id in task_id.lower())
        return (
            task
            for task in tasks
            if any(anywhere in _flattened(text) for text in (task.id, task.name, task.description))
        )

    def sample(self, criteria: Criteria, seed: int, among: Container[str] | None = None) -> str:
        """A matching task's id, or nothing if none of those is `among` these.

        Consecutive seeds visit every match once before any repeats.
        """
        if not (ids := self._matching(criteria)):
            wanted = [f"{name} {value!r}" for name, value in criteria._asdict().items() if value]
            raise TaskNotFoundError(f"no task has {' and '.join(wanted)}")
        if criteria not in self._shuffled:
            self._shuffled[criteria] = sorted(
                ids, key=lambda task_id: hashlib.sha256(task_id.encode()).digest()
            )
        ids = _among(self._shuffled[criteria], among)
        return ids[seed % len(ids)] if ids else ""

    def _matching(self, criteria: Criteria) -> list[str]:
        if criteria in self._by_id:
            return self._by_id[criteria]
        groups = (ids for key, ids in self._groups.items() if criteria.met_by(Criteria(*key)))
        # Callers may ask for any split, so an empty answer is not kept.
        if found := sorted(task_id for ids in groups for task_id in ids):
            self._by_id[criteria] = found
        return found

    def _not_found(self, typed: str) -> TaskNotFoundError:
        ids = self._matching(Criteria())
        # In a large catalog, comparing with every id would hold up other calls.
        start = max(0, bisect.bisect(ids, typed) - _SUGGESTION_CANDIDATES // 2)
        close = difflib.get_close_matches(typed.lower(), ids[start:][:_SUGGESTION_CANDIDATES])
        hint = (
            f"Did you mean {', '.join(close)}?" if close else "`whetstone tasks list` names them."
        )
        return TaskNotFoundError(f"there is no task {typed!r}. {hint}")


def _flattened(text: str) -> str:
    """A phrase is found whatever its letter case, and wherever its lines were broken."""
    return " ".join(text.lower().split())
