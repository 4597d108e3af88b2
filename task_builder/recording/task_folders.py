"""Gives a task folder its recorded calls."""

from __future__ import annotations

import ast
import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from pathlib import Path

from language_support.python.files import sources_in
from language_support.registry import language_of
from task_builder.build.preparation.project import Function, Project, functions_of
from task_builder.build.preparation.suite import BuiltRuntime, Suite
from task_builder.build.services import Services
from task_builder.checking.bugs import texts_of
from task_builder.policies import PASS_SCORE
from task_builder.recording.assembling import for_expected_values, for_refactoring, for_repair
from task_builder.recording.recorder import CALLS_KEPT, Recorded, Recorder
from task_builder.terminal.progress import progress
from whetstone.errors import InvalidRequestError
from whetstone.folders import write_folder
from whetstone.tasks import Bug, Task, load_task
from whetstone.trees import Tree

_FOLDER = "calls"
# With more functions each gets fewer calls, so that a final grade stays quick.
_CALLS_FOR_A_TASK = 400
_LEAST_CALLS = 15
_MOST_BUGS_COMBINED = 3


def record_folder(folder: Path, services: Services, jobs: int) -> Task:
    """Writes `calls/`, in place of any earlier one, and returns the task as it then is."""
    task = load_task(folder)
    bare = task.tree.changed({_FOLDER: None, "solution": task.solution})
    if task.scenario.kind not in ("refactor", "repair"):
        raise InvalidRequestError(f"a {task.scenario.kind} task has no tests to record")
    if not {"coverage", "tests"} & task.scenario.grader_configs.keys():
        raise InvalidRequestError("calls are made by the graders `coverage` and `tests`: name one")
    record = _for_refactoring if task.scenario.kind == "refactor" else _for_repair
    calls = record(task, services, jobs)
    recorded = Task.from_tree(bare.overlaid(calls))
    if not (recorded.calls and recorded.calls.recordings):
        raise InvalidRequestError("no test makes a call to its sources that repeats exactly")
    if task.solution:
        before, after = (
            services.grade(each, task.repo.overlaid(task.solution)).score
            for each in (Task.from_tree(bare), recorded)
        )
        if after.value < min(before.value, PASS_SCORE):
            raise InvalidRequestError(f"the calls would fail its reference: {after.reason}")
    if (folder / _FOLDER).exists() and not task.calls:
        raise InvalidRequestError(f"{folder / _FOLDER} holds something else. Move it away.")
    shutil.rmtree(folder / _FOLDER, ignore_errors=True)
    write_folder(calls.subtree(_FOLDER), folder / _FOLDER)
    return recorded


def _for_refactoring(task: Task, services: Services, jobs: int) -> Tree:
    project = _project(task, task.repo, services)
    recorder, recorded = _record(project, project.functions, jobs)
    reference = project.files.overlaid(task.solution) if task.solution else None
    return for_refactoring(recorder, recorded, project.files, reference)


def _for_repair(task: Task, services: Services, jobs: int) -> Tree:
    if not task.solution:
        raise InvalidRequestError("a repair needs its solution/, which gives the right outcomes")
    project = _project(task, task.repo.overlaid(task.solution), services)
    start = task.repo.overlaid(task.hidden)
    if task.truth.bugs:
        changed = [f for f in project.functions if _differs(f, start)]
        recorder, recorded = _record(project, changed, jobs)
        recorded += map(recorder.of_file, sorted({function.path for function in changed}))
        faulty = _with_each_set(task.truth.bugs, project.files, start)
        wholes = {bug.id: bug.part_of for bug in task.truth.bugs if bug.part_of}
        calls = for_repair(recorder, recorded, task.solution, faulty, wholes)
        lack = "no call shows each of its bugs, beyond those that the tests make"
    else:
        hidden = [test for test in project.tests if task.hidden.get(test.partition("::")[0])]
        calls = for_expected_values(Recorder(project), hidden, task.solution, start)
        lack = "no hidden test that fails at first compares a result with a literal"
    if not calls:
        raise InvalidRequestError(lack)
    return calls


def _project(task: Task, files: Tree, services: Services) -> Project:
    scenario, files = task.scenario, files.overlaid(task.hidden)
    if language_of(task).runs_by_command(task):
        raise InvalidRequestError(
            "calls are recorded only where pytest runs warm, and this task's tests run by command"
        )
    recipe, lock = scenario.runtime, task.runtime
    runtime = BuiltRuntime(recipe, lock) if recipe and lock else None
    suite = Suite(
        services, files, task.dependencies, scenario.python_path, scenario.pytest_args, runtime
    )
    tests = [p for p in scenario.test_paths if p == "." or files.get(p.partition("::")[0])]
    sources = [p for p in sources_in(files, scenario.source_paths) if not task.hidden.get(p)]
    suite, survey = suite.surveyed(tests, sources)
    return Project(task.id, "", scenario.source_paths, tuple(tests), suite, survey, services)


def _record(
    project: Project, functions: Sequence[Function], jobs: int
) -> tuple[Recorder, list[Recorded]]:
    share = _CALLS_FOR_A_TASK // max(len(functions), 1)
    recorder = Recorder(project, min(max(share, _LEAST_CALLS), CALLS_KEPT))
    pool = ThreadPoolExecutor(jobs)

    def one(function: Function, advance: Callable[[], None]) -> Recorded:
        recorded = recorder.of(function)
        advance()
        return recorded

    try:
        with progress("functions", len(functions)) as advance:
            return recorder, list(pool.map(lambda function: one(function, advance), functions))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _differs(function: Function, start: Tree) -> bool:
    try:
        before = functions_of(function.path, start.read(function.path) or b"")
    except SyntaxError:
        return True
    return ast.dump(function.node) not in (ast.dump(f.node) for f in before)


def _with_each_set(bugs: Sequence[Bug], mended: Tree, start: Tree) -> dict[tuple[str, ...], Tree]:
    sizes = range(1, len(bugs)) if len(bugs) <= _MOST_BUGS_COMBINED else [1]
    faulty = {tuple(bug.id for bug in bugs): start}
    for chosen in (each for size in sizes for each in combinations(bugs, size)):
        files = mended
        for bug in chosen:
            source = files.read(bug.path) or b""
            files = files.changed({bug.path: source.replace(*texts_of(bug, source))})
        faulty[tuple(bug.id for bug in chosen)] = files
    return faulty
