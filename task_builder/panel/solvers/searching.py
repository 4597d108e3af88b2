"""Solvers that change code blindly until the visible tests or cases pass."""

from __future__ import annotations

import json
from typing import Any

from language_support.python.files import sources_in
from language_support.python.inside.workspace import ROOT
from language_support.python.programs import program
from task_builder.audit.shortcut import DoesNotApply
from task_builder.panel.solver import Answer, Bench, solver
from whetstone.tasks import PROGRAM
from whetstone.trees import Tree
from whetstone.v1.sandbox_pb2 import Job

# In lines run. A million take about a second.
_WORK = {"repair": (3_000_000, 8_000_000), "debug": (500_000, 1_500_000)}
_CPU_SECONDS = 90


@solver("repair", "debug")
def one_token_search(bench: Bench) -> Answer:
    """Tries each change of one token, first on the lines that mostly failing tests run."""
    return _searched(bench, thorough=False)


@solver("repair", "debug")
def patch_search(bench: Bench) -> Answer:
    """Also wraps expressions, adds guards and copies statements, and combines up to three edits."""
    return _searched(bench, thorough=True)


def _searched(bench: Bench, *, thorough: bool) -> Tree:
    task, scenario = bench.task, bench.task.scenario
    request: dict[str, Any]
    if scenario.kind == "debug":
        module, request = (
            "by_cases",
            {
                "source": (task.repo.read(PROGRAM) or b"").decode(),
                "function": scenario.function,
                "cases": [case.model_dump(mode="json") for case in scenario.cases],
            },
        )
    else:
        module, request = (
            "by_tests",
            {
                "sources": sources_in(task.repo, scenario.source_paths),
                "tests": scenario.step_tests,
                "args": scenario.pytest_args,
                "python_path": scenario.python_path,
            },
        )
    request["settings"] = {
        "work": _WORK[scenario.kind][thorough],
        "thorough": thorough,
        "values": [repr(case.expected) for case in scenario.cases],
    }
    searcher = program(f"mending.{module}")
    job = Job(
        argv=["search"],
        runtime=task.runtime.digest if task.runtime else "",
        stdin=json.dumps(request).encode(),
        cpu_seconds=_CPU_SECONDS,
        wall_seconds=2 * _CPU_SECONDS,
    )
    job.program.module = searcher.module
    result, _ = bench.services.run(
        job, task.repo, program=searcher.files, dependencies=task.dependencies
    )
    if not (reports := result.report.split(b"\n")[:-1]):
        raise DoesNotApply
    files = json.loads(reports[-1])
    return task.repo.changed({path.removeprefix(ROOT): files[path].encode() for path in files})
