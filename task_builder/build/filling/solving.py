"""Keeps only the tasks that the panel's solvers fail."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from task_builder.audit.shortcut import WORKSPACES
from task_builder.build.filling.ledger import Ledger
from task_builder.build.generators.base import RejectedError
from task_builder.build.services import Services
from task_builder.panel.playing import is_beaten, solvers_for, until_beaten
from task_builder.panel.solver import TASKS_SEEN_OF_A_SOURCE, Bench, Solver
from whetstone.tasks import Task


def face_the_panel(task: Task, services: Services) -> dict[str, float]:
    """The score of each solver that needs no other task. Raises RejectedError."""
    solvers = [one for one in solvers_for(task) if not one.across_tasks]
    return _scores(solvers, Bench(task, services))


def face_the_training_set(ledgers: Mapping[str, Ledger], services: Services) -> None:
    """Plays the solvers that read the training tasks, and withdraws each task that they solve."""

    def tasks(split: str) -> Iterator[tuple[Ledger, Task]]:
        for ledger in ledgers.values():
            labels = [label for label in ledger.pack.labels() if label.split == split]
            yield from ((ledger, ledger.pack.load(label.id)) for label in labels)

    @functools.cache
    def training() -> list[Task]:
        seen = []
        for pack in (ledger.pack for ledger in ledgers.values()):
            labels = [label for label in pack.labels() if label.split == "train"]
            whole = islice((x for x in labels if x.kind in WORKSPACES), TASKS_SEEN_OF_A_SOURCE)
            seen += [pack.load(x.id) for x in (*whole, *(x for x in labels if x.kind == "debug"))]
        return seen

    for ledger, task in tasks("eval"):
        solvers = [one for one in solvers_for(task) if one.across_tasks]
        bench = Bench(task, services, training)
        try:
            ledger.add_scores(task.id, _scores(solvers, bench))
        except RejectedError as error:
            ledger.withdraw(task.id, error.reason, error.detail)


def _scores(solvers: Iterable[Solver], bench: Bench) -> dict[str, float]:
    scores = {}
    for one, score in until_beaten(solvers, bench):
        if is_beaten(one, score):
            raise RejectedError(f"the solver {one.name} is paid", f"it scores {score:.2f}")
        scores[one.name] = score
    return scores
