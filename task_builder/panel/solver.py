"""How a solver is declared.

    @solver("lint")
    def ruff_fix(bench: Bench) -> Answer:
        '''Applies ruff's own fixes.'''
        sources = bench.scene.sources
        return bench.scene.changed({path: fixed(text) for path, text in sources.items()})

The function gives the name (`ruff-fix`), and its docstring the summary. It runs in a thread, and
raises `DoesNotApply` where it has nothing to try, which scores 0. Builds must repeat, so it bounds
its work by a count of tries and never by the clock.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from task_builder.audit.scene import Scene
from task_builder.build.services import Services
from whetstone.tasks import Task
from whetstone.trees import Tree
from whetstone.v1.grader_pb2 import GradeReport
from whetstone.v1.review_pb2 import Review

TASKS_SEEN_OF_A_SOURCE = 12
"""Each training task shows its whole project, so a solver has no need of more."""

Answer: TypeAlias = Tree | Review
"""The whole workspace as the solver leaves it, or its review."""


@dataclass(frozen=True)
class Bench:
    """What a solver has to work with. Of `task`, it reads only what an agent could see."""

    task: Task
    services: Services
    training: Callable[[], Iterable[Task]] = tuple
    """The tasks of the `train` split beside this one. Only an `across_tasks` solver gets any."""

    @cached_property
    def scene(self) -> Scene:
        return Scene(self.task, self.task.repo)

    def step(self, files: Tree) -> GradeReport:
        """The grade, with its feedback, that an agent gets after an edit."""
        return self.services.grade(self.task, files, final=False)


@dataclass(frozen=True)
class Solver:
    name: str
    summary: str
    rows: frozenset[str]
    """Empty for every row."""
    solve: Callable[[Bench], Answer]
    by_mean: bool = False
    """It wins only by luck, so it rejects no task, and is judged by its mean over a row."""
    across_tasks: bool = False
    """It reads the training tasks, so it plays `eval` tasks alone, once the build is complete."""


def solver(
    *rows: str, by_mean: bool = False, across_tasks: bool = False
) -> Callable[[Callable[[Bench], Answer]], Solver]:
    def declare(solve: Callable[[Bench], Answer]) -> Solver:
        name = solve.__name__.replace("_", "-")
        summary = " ".join((inspect.getdoc(solve) or "").split())
        return Solver(name, summary, frozenset(rows), solve, by_mean, across_tasks)

    return declare
