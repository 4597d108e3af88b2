"""Finds the task folders and packs under a path, and gives both one face."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Protocol

from whetstone.errors import BrokenTaskError, InvalidRequestError
from whetstone.folders import LITTER, is_apple_double
from whetstone.tasks.calls import CALLS, parse_calls
from whetstone.tasks.packs import SUFFIX, Label, Pack
from whetstone.tasks.task import (
    SCENARIO,
    Task,
    bundled_task_folders,
    describe,
    load_task,
    parse_scenario,
)
from whetstone.v1.episode_pb2 import TaskInfo

_SCENARIO_SPELLINGS = ("scenario.yaml", "scenario.yml", "scenario.yaml.txt")


class Source(Protocol):
    path: Path

    def labels(self) -> list[Label]: ...

    def info(self, task_id: str) -> TaskInfo: ...

    def load(self, task_id: str) -> Task: ...


class Folder:
    """One task's folder. Only what describes the task is read until `load`."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / SCENARIO
        try:
            scenario = parse_scenario(self.path.read_bytes(), str(self.path))
            recorded = folder / CALLS
            calls = (
                parse_calls(recorded.read_bytes(), str(recorded)) if recorded.is_file() else None
            )
        except OSError as error:
            raise BrokenTaskError(f"{error.filename}: {error.strerror}") from None
        self._info = describe(scenario, verified=(folder / "solution").is_dir(), calls=calls)

    def labels(self) -> list[Label]:
        return [Label.of(self._info)]

    def info(self, task_id: str) -> TaskInfo:
        return self._info

    def load(self, task_id: str) -> Task:
        task = load_task(self.path.parent)
        if task.id != task_id:
            raise BrokenTaskError(f"{self.path}: slug: it has changed; restart the server")
        return task


Index = dict[str, tuple[Label, Source]]


def open_source(path: Path) -> Source:
    return Folder(path) if path.is_dir() else Pack(path)


def find_sources(root: Path) -> list[Path]:
    """Every task folder and pack at or under `root`, in name order. Finding none is an error."""
    root = root.expanduser()
    if not root.exists():
        raise InvalidRequestError(f"{root}: there is no such folder or pack")
    if root.is_file():
        return [(root.parent if root.name == SCENARIO else root).resolve()]
    if found := [path.resolve() for path in _walk(root)]:
        return found
    raise InvalidRequestError(f"there is no {SCENARIO} and no {SUFFIX} file in or under {root}")


def _walk(root: Path) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(root, followlinks=True, onerror=_warn_of_unreadable):
        if SCENARIO in names:
            subfolders.clear()
            yield Path(folder)
            continue
        for name in sorted(names):
            if name.lower() in _SCENARIO_SPELLINGS and "repo" in subfolders:
                raise BrokenTaskError(f"{Path(folder, name)}: rename it to {SCENARIO}")
            if name.lower().endswith(SUFFIX) and not is_apple_double(Path(folder, name)):
                yield Path(folder, name)
        subfolders[:] = sorted(name for name in subfolders if name not in LITTER)


def _warn_of_unreadable(error: OSError) -> None:
    logging.getLogger(__name__).warning(
        "%s: %s. Any tasks in it are left out.", error.filename, error.strerror
    )


def index_sources(paths: Iterable[Path]) -> Index:
    """The tasks of these folders and packs by id. An id used twice is an error."""
    index: Index = {}
    for source in map(open_source, dict.fromkeys(paths)):
        for label in source.labels():
            if other := index.get(label.id):
                raise BrokenTaskError(
                    f"{source.path}: slug: {label.id!r} is also in {other[1].path}"
                )
            index[label.id] = label, source
    return index


def index_served(roots: Iterable[Path]) -> Index:
    """The bundled tasks and those under `roots`, which win where ids are equal."""
    theirs = index_sources(path for root in roots for path in find_sources(root))
    return index_sources(bundled_task_folders()) | theirs
