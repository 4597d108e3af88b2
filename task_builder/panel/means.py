"""Each solver's scores, row by row."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

from task_builder.panel.playing import LIMIT, row_of
from task_builder.terminal.tables import print_table

Scores = Mapping[str, Mapping[str, float]]
"""By task id, and then by solver."""


@dataclass(frozen=True)
class Mean:
    row: str
    solver: str
    tasks: int
    mean: float
    best: float

    @property
    def pays(self) -> bool:
        return self.mean > LIMIT


def means_of(scores: Scores) -> list[Mean]:
    grouped = defaultdict(list)
    for task_id, by_solver in scores.items():
        for name, score in by_solver.items():
            grouped[row_of(task_id), name].append(score)
    return [
        Mean(row, name, len(its), round(fmean(its), 6), max(its))
        for (row, name), its in sorted(grouped.items())
    ]


def print_means(means: list[Mean]) -> None:
    if not means:
        return
    print_table(
        ["row", "solver", "tasks", "mean", "best", ""],
        [
            [m.row, m.solver, str(m.tasks), f"{m.mean:.2f}", f"{m.best:.2f}", "PAYS" * m.pays]
            for m in means
        ],
    )
    print()
