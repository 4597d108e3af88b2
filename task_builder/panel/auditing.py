"""Plays the panel on tasks that are built already."""

from __future__ import annotations

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from task_builder.build.services import private_services
from task_builder.panel.means import Scores
from task_builder.panel.playing import score_of, solvers_for
from task_builder.panel.solver import Bench, Solver
from whetstone.tasks import Task


def play_panel(tasks: Sequence[Task], solvers: Sequence[Solver], jobs: int) -> Scores:
    played = [task for task in tasks if solvers_for(task, solvers)]
    if not played:
        return {}
    training = [task for task in tasks if task.scenario.split == "train"]

    def scores(task: Task) -> dict[str, float]:
        alone, taught = Bench(task, services), Bench(task, services, lambda: training)
        return {
            one.name: score_of(one, taught if one.across_tasks else alone)
            for one in solvers_for(task, solvers)
        }

    # The services close first, which ends the calls that an interrupted pool is waiting for.
    with ThreadPoolExecutor(jobs) as pool, private_services(jobs) as services:
        return dict(zip((task.id for task in played), pool.map(scores, played), strict=True))
