"""Runs the jail's programs that find a function's cases, and that try faults on them."""

from __future__ import annotations

import ast
import json
import random
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from language_support.python.programs import program as jail_program
from task_builder.build.generators.debug.programs import Program
from task_builder.build.preparation.project import Function, Project
from task_builder.recording.jobs import Jobs
from whetstone.trees import Tree
from whetstone.v1.sandbox_pb2 import Job

Case: TypeAlias = dict[str, Any]
"""The keys of a task's case, with the `lines` that it runs and whether it `is_seen` unvaried."""

_TESTS_FOR_A_FUNCTION = 8
_CPU_SECONDS = 30


def watched_calls(project: Project, functions: Sequence[Function]) -> list[list[Any]]:
    """For each function, the calls that the tests make with plain data. One run finds them all."""
    tests: dict[str, None] = {}
    for function in functions:
        reaching = project.tests_reaching(function.path, function.first_line, function.last_line)
        random.Random(function.key).shuffle(reaching)
        reaching.sort(key=lambda test: test not in tests)
        tests |= dict.fromkeys(reaching[:_TESTS_FOR_A_FUNCTION])
    files = list(dict.fromkeys(test.partition("::")[0] for test in tests))
    request = {"tests": list(tests), "targets": [(f.path, f.first_line) for f in functions]}
    jobs = Jobs(project.suite, Tree.of({}), files)
    found: list[list[Any]] | None = None
    if tests:
        found = jobs.search(project.files, request, "functions.watching")
    return found or [[] for _ in functions]


def grown_cases(project: Project, program: Program, calls: Sequence[Any]) -> list[Case]:
    values = (node.value for node in ast.walk(program.tree) if isinstance(node, ast.Constant))
    constants = [v for v in dict.fromkeys(values) if type(v) in (str, int, float)]
    request = {"source": program.text, "calls": calls, "constants": constants}
    return _run(project, program, request) or []


def failing_cases(
    project: Project, program: Program, texts: Sequence[str], cases: Sequence[Case]
) -> list[frozenset[int]]:
    """For each text of the program, the numbers of the cases that it fails. None if it hangs."""
    found = _run(project, program, {"sources": texts, "cases": cases}) or [None] * len(texts)
    return [frozenset(numbers or ()) for numbers in found]


def _run(project: Project, program: Program, request: Mapping[str, object]) -> Any:
    """On the server's own Python, as a debug task is graded."""
    runner = jail_program("functions.entry")
    stdin = json.dumps({"function": program.name, **request}).encode()
    job = Job(argv=["cases"], stdin=stdin, cpu_seconds=_CPU_SECONDS, wall_seconds=2 * _CPU_SECONDS)
    job.program.module = runner.module
    result, _ = project.services.run(job, Tree.of({}), program=runner.files)
    return json.loads(result.report) if result.report.endswith(b"]") else None
