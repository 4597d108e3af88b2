"""Finds the solvers, and plays them on a task."""

from __future__ import annotations

import functools
import importlib
import pkgutil
import re
from collections.abc import Iterable, Iterator

from task_builder.audit.shortcut import DoesNotApply
from task_builder.build.generators.registry import ROWS
from task_builder.panel import solvers as package
from task_builder.panel.solver import Bench, Solver
from whetstone.tasks import Task
from whetstone.trees import Tree

LIMIT = 0.1
"""The most that a solver may score on an admitted task, or on average over a row."""


@functools.cache
def all_solvers() -> tuple[Solver, ...]:
    """Every `Solver` at the top of a module under `solvers`, in the order of its module."""
    found: dict[str, Solver] = {}
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        for item in vars(importlib.import_module(module.name)).values():
            if isinstance(item, Solver) and found.setdefault(item.name, item) is not item:
                raise ValueError(f"two solvers are named {item.name}")
    return tuple(found.values())


def row_of(task_id: str) -> str:
    """Empty for a task that the builder did not generate."""
    named = re.fullmatch(r".+/(\w+)-[0-9a-f]{10}", task_id)
    return named[1] if named and named[1] in ROWS else ""


def solvers_for(task: Task, among: Iterable[Solver] | None = None) -> list[Solver]:
    row = row_of(task.id)
    return [
        one
        for one in (all_solvers() if among is None else among)
        if row and (row in one.rows or not one.rows)
        if task.scenario.split == "eval" or not one.across_tasks
    ]


def score_of(one: Solver, bench: Bench) -> float:
    """The final score of the solver's answer."""
    try:
        answer = one.solve(bench)
    except DoesNotApply:
        return 0.0
    task, services = bench.task, bench.services
    if isinstance(answer, Tree):
        return services.grade(task, answer).score.value
    return services.grade(task, task.repo, review=answer).score.value


def is_beaten(one: Solver, score: float) -> bool:
    return score > LIMIT and not one.by_mean


def until_beaten(solvers: Iterable[Solver], bench: Bench) -> Iterator[tuple[Solver, float]]:
    """Each solver with its score, up to the first that shows the task to be too easy."""
    for one in solvers:
        score = score_of(one, bench)
        yield one, score
        if is_beaten(one, score):
            return
