"""A task as a value, and how to find and load one."""

from __future__ import annotations

import logging
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from importlib.metadata import entry_points
from importlib.resources import files
from itertools import chain, islice
from pathlib import Path

from whetstone import limits
from whetstone.errors import BrokenTaskError
from whetstone.folders import LITTER, read_folder
from whetstone.tasks.calls import CALLS, RecordedCalls, parse_calls
from whetstone.tasks.documents import Model, folded, parse_document, read_yaml, validated
from whetstone.tasks.format_one import misread_values
from whetstone.tasks.runtime import RUNTIME_LOCK, RuntimeLock
from whetstone.tasks.scalars import holds_unquoted
from whetstone.tasks.scenario import Scenario
from whetstone.tasks.strays import PARTS, misnamed_parts, unused_material
from whetstone.tasks.truth import Truth
from whetstone.trees import Tree
from whetstone.v1.episode_pb2 import TaskInfo

SCENARIO = "scenario.yaml"
TRUTH = "hidden/truth.yaml"
PROGRAM = "program.py"
_TRUTH_NAME = re.compile(r"truth\.ya?ml", re.IGNORECASE)
_MISREADS_SHOWN = 20

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Task:
    """`tree` is the task's folder without its solution, and its digest is the task's."""

    scenario: Scenario
    truth: Truth
    tree: Tree
    solution: Tree | None = None
    calls: RecordedCalls | None = None
    misreads: tuple[str, ...] = field(default=(), compare=False)
    """The values that a task in format 1 does not read as they were typed."""

    @staticmethod
    def from_tree(tree: Tree, source: str = "") -> Task:
        """Checks a task folder held as a tree. `source` goes before file names in errors."""
        scenario, misreads = _read_scenario(tree.read(SCENARIO), source + SCENARIO)
        truth, truth_path = Truth(), _truth_path(tree)
        if truth_path and (data := tree.read(truth_path)):
            truth, more = _read(Truth, data, source + truth_path, scenario.format)
            misreads += more
        solution = tree.subtree("solution") if tree.get("solution") else None
        calls_data = tree.read(CALLS)
        calls = None if calls_data is None else parse_calls(calls_data, source + CALLS)
        task = Task(scenario, truth, tree.changed({"solution": None}), solution, calls, misreads)
        if problem := next(task._problems(), None):
            raise BrokenTaskError(source + problem)
        return task

    @property
    def id(self) -> str:
        return self.scenario.slug

    @property
    def info(self) -> TaskInfo:
        return describe(self.scenario, verified=self.solution is not None, calls=self.calls)

    @property
    def repo(self) -> Tree:
        """What the agent starts with."""
        return self.tree.subtree("repo")

    @cached_property
    def hidden(self) -> Tree:
        """The files laid over `repo` for the final grade."""
        path = self.truth_path
        return self.tree.changed({path: None} if path else {}).subtree("hidden")

    @property
    def truth_path(self) -> str | None:
        return _truth_path(self.tree)

    @property
    def dependencies(self) -> Tree:
        """Installed packages that the task's code may import."""
        return self.tree.subtree("dependencies")

    @cached_property
    def runtime(self) -> RuntimeLock | None:
        """What the task's code runs on, if not the server's own Python.

        Raises BrokenTaskError if the recipe has not been built as it now stands.
        """
        if not (recipe := self.scenario.runtime):
            return None
        data = self.tree.read(RUNTIME_LOCK)
        lock = parse_document(RuntimeLock, data, f"{self.id}: {RUNTIME_LOCK}") if data else None
        if not lock or lock.recipe != recipe.digest:
            state = "has changed since it was built" if lock else "has not been built"
            raise BrokenTaskError(
                f"{self.id}: its runtime {state}. Run `whetstone runtimes build` on its folder."
            )
        return lock

    def _problems(self) -> Iterator[str]:
        scenario, repo = self.scenario, self.repo
        if not repo.entries:
            yield "repo/: this folder is missing or empty"
        whole = repo.overlaid(self.hidden)
        if whole.size > limits.TASK_BYTES or whole.count > limits.TASK_ENTRIES:
            yield (
                f"repo/: with hidden/, over {limits.TASK_BYTES // limits.MIB} MiB"
                f" or {limits.TASK_ENTRIES:,} files and folders"
            )
        if whole.depth > limits.WORKSPACE_DEPTH:
            yield f"repo/: folders nest deeper than {limits.WORKSPACE_DEPTH}"
        if scenario.kind in ("debug", "bughunt") and repo.read(PROGRAM) is None:
            yield f"repo/{PROGRAM}: this file is missing"
        if not all(case.function or scenario.function for case in self.truth.cases):
            yield f"{TRUTH}: cases: each needs a `function`, unless {SCENARIO} names one"
        for pull in scenario.pull_requests:
            if repo.read(f"{pull.pr_id}.diff") is None:
                yield f"repo/{pull.pr_id}.diff: this file is missing"
            if pull.pr_id not in self.truth.pull_requests:
                yield f"{TRUTH}: pull_requests.{pull.pr_id}: this key is missing"


def describe(scenario: Scenario, *, verified: bool, calls: RecordedCalls | None = None) -> TaskInfo:
    return TaskInfo(
        id=scenario.slug,
        kind=scenario.kind,
        name=scenario.name or scenario.slug,
        description=scenario.description,
        difficulty=scenario.difficulty,
        split=scenario.split,
        max_steps=scenario.max_steps,
        verified=verified,
        strength=calls.strength if calls else None,
    )


def parse_scenario(data: bytes | None, source: str = SCENARIO) -> Scenario:
    scenario, misreads = _read_scenario(data, source)
    warn_of(misreads)
    return scenario


def warn_of(misreads: tuple[str, ...]) -> None:
    for misread in misreads:
        _warn_once(misread)


@lru_cache(maxsize=10_000)
def _warn_once(message: str) -> None:
    _log.warning(message)


def _read_scenario(data: bytes | None, source: str) -> tuple[Scenario, tuple[str, ...]]:
    if data is None:
        raise BrokenTaskError(f"{source}: this file is missing")
    return _read(Scenario, data, source)


def _read(
    model: type[Model], data: bytes, source: str, version: object = None
) -> tuple[Model, tuple[str, ...]]:
    """The document and its misread values. A scenario names its own version."""
    typed = read_yaml(data, source)
    version = version or next((v for key, v in typed.items() if folded(key) == "format"), None)
    if str(version or 1).strip() not in ("1", "1.0", "01") or not holds_unquoted(typed):
        return validated(model, typed, source), ()
    document = validated(model, read_yaml(data, source, as_typed=False), source)
    advice = f"Quote it if it is text, or put `format: 2` in {SCENARIO}"
    found = islice(misread_values(typed, document), _MISREADS_SHOWN)
    return document, tuple(f"{source}: {misread}. {advice}" for misread in found)


def _truth_path(tree: Tree) -> str | None:
    """`truth.yml` and other letter cases are read where there is no `truth.yaml`."""
    names = (name for name in tree.subtree("hidden").entries if _TRUTH_NAME.fullmatch(name))
    paths = [TRUTH, *(f"hidden/{name}" for name in names)]
    return next((path for path in paths if tree.read(path) is not None), None)


def load_task(folder: Path) -> Task:
    """Reads a task folder. Raises BrokenTaskError, naming the file and key at fault."""
    try:
        misnamed = list(misnamed_parts(folder))
        parts = {part: read_folder(folder / part) for part in PARTS if (folder / part).is_dir()}
        tree = Tree.from_files({SCENARIO: (folder / SCENARIO).read_bytes(), **parts})
        if (folder / RUNTIME_LOCK).exists():
            tree = tree.overlaid(
                Tree.from_files({RUNTIME_LOCK: (folder / RUNTIME_LOCK).read_bytes()})
            )
    except OSError as error:
        raise BrokenTaskError(f"{error.filename}: {error.strerror}") from None
    source = f"{folder}{os.sep}"
    task = Task.from_tree(tree, source)
    if stray := next(chain(misnamed, unused_material(task)), None):
        raise BrokenTaskError(source + stray)
    warn_of(task.misreads)
    return task


def find_task_folders(root: Path) -> Iterator[Path]:
    """Every task folder at or under `root`, in name order."""
    for folder, subfolders, names in os.walk(root, followlinks=True):
        if SCENARIO in names:
            subfolders.clear()
            yield Path(folder)
        subfolders[:] = sorted(name for name in subfolders if name not in LITTER)


def bundled_task_folders() -> Iterator[Path]:
    """The task folders that installed packages offer, Whetstone's own among them."""
    for offer in entry_points(group="whetstone.tasks"):
        yield from find_task_folders(Path(str(files(offer.module) / (offer.attr or ""))))
