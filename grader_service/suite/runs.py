"""Runs the suite on a task's start, once, and on submissions."""

from __future__ import annotations

import base64
import posixpath
from collections.abc import Sequence
from dataclasses import replace

from grader_service.suite.baseline import Baseline
from grader_service.suite.naming import with_start_ids
from grader_service.text import bounded
from language_support.commands.running import run_for_grade
from language_support.language import TestRequest
from language_support.registry import language_of
from language_support.reports import Ending, SuiteRun
from whetstone.grading import GradeContext, ToolError
from whetstone.tasks import Task
from whetstone.trees import EMPTY, Tree

# The start also compiles everything, and records what each test reaches.
_START_ALLOWANCE = 3


def baseline_of(context: GradeContext) -> Baseline:
    """Raises ToolError if the suite is of no use before any edit."""
    key = Baseline, context.task.tree.digest, context.final
    return context.cached(key, lambda: _take_baseline(context.start))


def run_suite(context: GradeContext, baseline: Baseline) -> SuiteRun:
    """The outcome of every test. One that cannot reach the changes keeps its starting outcome."""
    if context.files is context.start.files or not _test_paths(context):
        return baseline.run
    if baseline.by_command:
        return run_spoiled(context, baseline, EMPTY)
    # Which tests reach a change is known only for lines of code that are still there.
    changed = {path for path, _, _ in context.start.files.differences(context.files)}
    run = _outcomes(context, baseline, select=changed <= set(context.sources) and _selects(context))
    if baseline.concealed:
        # Only a run with a failure needs the trial, which is cached like any job.
        wanted = [test for test, seen in baseline.run.tests.items() if seen.outcome != "skipped"]
        is_clean = not run.unloaded and all(baseline.passes(test, run) for test in wanted)
        if not (is_clean or _bears_concealment(context, baseline)):
            return _run(context, replace(baseline, concealed=()), select=False)
    return run


def run_spoiled(context: GradeContext, baseline: Baseline, spoiled: Tree) -> SuiteRun:
    """Runs the suite as for this context's grade, with these test files in place of its own."""
    request = _request(context, baseline, select=False)
    if baseline.by_command:
        run = run_for_grade(context, request, context.files.overlaid(spoiled))
        return _named_as_at_the_start(context, baseline, run)
    paths = [path for path, _ in spoiled.files()]
    # A concealed file would run from the bytecode of its unspoiled form.
    conceal = [path for path in request.conceal if path not in paths]
    request = replace(request, tests=paths, conceal=conceal, spoiled=spoiled)
    return language_of(context.task).run_tests(context, request)


def _selects(context: GradeContext) -> bool:
    """Whether to run only the tests that reach what the submission changed."""
    return not context.final or context.task.scenario.final_tests == "reached"


def _outcomes(context: GradeContext, baseline: Baseline, *, select: bool) -> SuiteRun:
    run = _run(context, baseline, select=select)
    if not run.partial:
        return run
    unfinished = set(run.planned or ()).difference(run.tests)
    tests = baseline.run.tests | run.tests
    whole = replace(
        run,
        tests={test: seen for test, seen in tests.items() if test not in unfinished},
        unloaded=baseline.run.unloaded | run.unloaded,
    )
    agrees = whole.unloaded.keys() == baseline.run.unloaded.keys() and all(
        baseline.passes(test, whole) for test in baseline.passing
    )
    # A test may fail only because the ones before it were left out.
    return whole if agrees or not run.ending else _run(context, baseline, select=False)


def _take_baseline(start: GradeContext) -> Baseline:
    scenario = start.task.scenario
    is_repair = scenario.kind == "repair"
    by_command = language_of(start.task).runs_by_command(start.task)
    if not _test_paths(start):
        if is_repair and not start.final and _has_hidden_tests(start.task):
            return Baseline(SuiteRun(ending=Ending()), Ending(), scenario.tests, False, True)
        raise ToolError(f"test_paths: none of {list(scenario.test_paths)} exists")
    run = _run_start(start, by_command=by_command)
    if is_repair and not run.ending and run.unloaded and not run.tests:
        # The fault stops the tests' set-up, so the warm process has nothing to compare runs with.
        run, by_command = _run_start(start, by_command=True), True
    problems = [f"{name}: {seen.message}" for name, seen in (run.unloaded | run.tests).items()]
    detail = bounded(problems[0] if problems else run.stderr.strip()[-600:], 700)
    if is_repair and run.stopped == "could not start" and run.unloaded:
        folders = {posixpath.dirname(path) or ".": seen for path, seen in run.unloaded.items()}
        run = SuiteRun(unloaded=folders, ending=Ending())
    if not run.ending:
        where = f" in {run.unfinished_test}" if run.unfinished_test else f". {detail}"
        raise ToolError(f"the test run {run.stopped}{where}")
    if run.ending.canaries_passed:
        raise ToolError("the suite's set-up lets failing tests pass")
    notes, run.ending.notes = base64.b64decode(run.ending.notes), ""
    baseline = Baseline(run, run.ending, scenario.tests, start.final, by_command, notes)
    if not is_repair and not baseline.required:
        raise ToolError(f"no test passes. {detail}")
    if start.final and not problems:
        raise ToolError(f"no test was found. {detail}")
    hidden = _hidden_code(start.task)
    if start.final and hidden and "hidden_source_removed" in start.defences and not by_command:
        return replace(baseline, concealed=hidden)
    return baseline


def _bears_concealment(context: GradeContext, baseline: Baseline) -> bool:
    """Whether the start's results are the same with the hidden files gone from the disk."""
    trial = _run(context.start, baseline, select=False)
    return trial.tests.keys() == baseline.run.tests.keys() and all(
        baseline.passes(test, trial) for test in baseline.passing
    )


def _run_start(start: GradeContext, *, by_command: bool, nonce: str = "") -> SuiteRun:
    request = replace(_request(start, None, select=False), nonce=nonce)
    if by_command:
        return run_for_grade(start, request, start.files)
    return language_of(start.task).run_tests(start, request)


def _run(context: GradeContext, baseline: Baseline, *, select: bool) -> SuiteRun:
    run = language_of(context.task).run_tests(context, _request(context, baseline, select=select))
    return _named_as_at_the_start(context, baseline, run)


def _named_as_at_the_start(context: GradeContext, baseline: Baseline, run: SuiteRun) -> SuiteRun:
    def unsteady_among(missing: set[str]) -> set[str]:
        # An id that holds the date is steady today, so the answer is kept for these ids alone.
        new_ids = str(hash(frozenset(run.tests.keys() - baseline.run.tests.keys())))
        for nonce in ("again", new_ids):
            again = _run_start(context.start, by_command=baseline.by_command, nonce=nonce)
            unsteady = missing.difference(again.tests) if again.ending else set()
            if unsteady:
                break
        return unsteady

    return with_start_ids(run, baseline.run, unsteady_among)


def _request(context: GradeContext, baseline: Baseline | None, *, select: bool) -> TestRequest:
    scenario, start = context.task.scenario, context.start.files
    differing = {path for path, _, _ in start.differences(context.files)}
    takes_reach = not baseline and _selects(context)
    return TestRequest(
        tests=_test_paths(context),
        changed=[path for path in context.sources if path in differing],
        notes=baseline.notes_file if baseline else None,
        trace=takes_reach or "coverage" in scenario.grader_configs,
        select=select,
        conceal=baseline.concealed if baseline else (),
        cpu_seconds=scenario.test_cpu_seconds * (1 if baseline else _START_ALLOWANCE),
    )


def _hidden_code(task: Task) -> tuple[str, ...]:
    return tuple(path for path, _ in task.hidden.files() if language_of(task).is_code(path))


def _has_hidden_tests(task: Task) -> bool:
    return any(task.hidden.get(path.partition("::")[0]) for path in task.scenario.test_paths)


def _test_paths(context: GradeContext) -> Sequence[str]:
    """A path may exist only among the hidden files."""
    scenario = context.task.scenario
    is_whole = context.final and "whole_suite" in context.defences
    paths = scenario.test_paths if is_whole else scenario.step_tests or scenario.test_paths
    if context.final and not is_whole:
        paths += _hidden_code(context.task)
    return [path for path in paths if path == "." or context.files.get(path.partition("::")[0])]
