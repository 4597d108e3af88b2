"""A task as a value, and how to find and load one."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import entry_points
from importlib.resources import files
from pathlib import Path

from whetstone import limits
from whetstone.errors import BrokenTaskError
from whetstone.folders import LITTER, read_folder
from whetstone.tasks.calls import CALLS, RecordedCalls, parse_calls
from whetstone.tasks.documents import parse_document
from whetstone.tasks.runtime import RUNTIME_LOCK, RuntimeLock
from whetstone.tasks.scenario import Scenario
from whetstone.tasks.truth import Truth
from whetstone.trees import Tree
from whetstone.v1.episode_pb2 import TaskInfo

SCENARIO = "scenario.yaml"
TRUTH = "hidden/truth.yaml"
PROGRAM = "program.py"
_PARTS = ("repo", "hidden", "solution", "dependencies", "calls")


@dataclass(frozen=True)
class Task:
    """`tree` is the task's folder without its solution, and its digest is the task's."""

    scenario: Scenario
    truth: Truth
    tree: Tree
    solution: Tree | None = None
    calls: RecordedCalls | None = None

    @staticmethod
    def from_tree(tree: Tree, source: str = "") -> Task:
        """Checks a task folder held as a tree. `source` goes before file names in errors."""
        scenario = parse_scenario(tree.read(SCENARIO), source + SCENARIO)
        truth_data = tree.read(TRUTH)
        truth = parse_document(Truth, truth_data, source + TRUTH) if truth_data else Truth()
        solution = tree.subtree("solution") if tree.get("solution") else None
        calls_data = tree.read(CALLS)
        calls = None if calls_data is None else parse_calls(calls_data, source + CALLS)
        task = Task(scenario, truth, tree.changed({"solution": None}), solution, calls)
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
        return self.tree.changed({TRUTH: None}).subtree("hidden")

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
    if data is None:
        raise BrokenTaskError(f"{source}: this file is missing")
    return parse_document(Scenario, data, source)


def load_task(folder: Path) -> Task:
    """Reads a task folder. Raises BrokenTaskError, naming the file and key at fault."""
    try:
        parts = {part: read_folder(folder / part) for part in _PARTS if (folder / part).is_dir()}
        tree = Tree.from_files({SCENARIO: (folder / SCENARIO).read_bytes(), **parts})
        if (folder / RUNTIME_LOCK).exists():
            tree = tree.overlaid(
                Tree.from_files({RUNTIME_LOCK: (folder / RUNTIME_LOCK).read_bytes()})
            )
    except OSError as error:
        raise BrokenTaskError(f"{error.filename}: {error.strerror}") from None
    return Task.from_tree(tree, f"{folder}{os.sep}")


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
