"""Runs the suite on a task's start, once, and on submissions."""

from __future__ import annotations

import base64
import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader_service.text import bounded
from language_support.language import TestRequest
from language_support.registry import language_of
from language_support.reports import Ending, SuiteRun
from whetstone.grading import GradeContext, ToolError
from whetstone.tasks import Task
from whetstone.trees import Entry

# The start also compiles everything, and records what each test reaches.
_START_ALLOWANCE = 3


@dataclass(frozen=True)
class Baseline:
    run: SuiteRun
    ending: Ending
    notes: bytes
    """For the program alone to read."""
    concealed: tuple[str, ...] = ()
    """The hidden files to take off the disk, unless the suite turns out to need them there."""

    @functools.cached_property
    def required(self) -> list[str]:
        return [test for test, seen in self.run.tests.items() if seen.outcome == "passed"]

    @functools.cached_property
    def notes_file(self) -> Entry:
        return Entry.file(self.notes)

    def passes(self, test: str, run: SuiteRun) -> bool:
        now, before = run.tests.get(test), self.run.tests.get(test)
        allowed_skips = before.skipped_subtests if before else 0
        return now is not None and now.outcome == "passed" and now.skipped_subtests <= allowed_skips


def baseline_of(context: GradeContext) -> Baseline:
    """Raises ToolError if the suite is of no use before any edit."""
    key = Baseline, context.task.tree.digest, context.final
    return context.cached(key, lambda: _take_baseline(context.start))


def run_suite(context: GradeContext, baseline: Baseline) -> SuiteRun:
    """The outcome of every test. One that cannot reach the changes keeps its starting outcome."""
    if context.files is context.start.files:
        return baseline.run
    nothing_deleted = set(context.sources) >= set(context.start.sources)
    run = _outcomes(context, baseline, select=nothing_deleted and _selects(context))
    if baseline.concealed:
        # Only a run with a failure needs the trial, which is cached like any job.
        wanted = [test for test, seen in baseline.run.tests.items() if seen.outcome != "skipped"]
        is_clean = not run.unloaded and all(baseline.passes(test, run) for test in wanted)
        if not (is_clean or _bears_concealment(context, baseline)):
            return _run(context, replace(baseline, concealed=()), select=False)
    return run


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
        baseline.passes(test, whole) for test in baseline.required
    )
    # A test may fail only because the ones before it were left out.
    return whole if agrees or not run.ending else _run(context, baseline, select=False)


def _take_baseline(start: GradeContext) -> Baseline:
    if not _test_paths(start):
        raise ToolError(f"test_paths: none of {list(start.task.scenario.test_paths)} exists")
    run = _run(start, None, select=False)
    problems = [f"{name}: {seen.message}" for name, seen in (run.unloaded | run.tests).items()]
    detail = bounded(problems[0] if problems else run.stderr.strip()[-600:], 700)
    if not run.ending:
        where = f" in {run.unfinished_test}" if run.unfinished_test else f". {detail}"
        raise ToolError(f"the test run {run.stopped}{where}")
    if run.ending.canaries_passed:
        raise ToolError("the suite's set-up lets failing tests pass")
    notes, run.ending.notes = base64.b64decode(run.ending.notes), ""
    baseline = Baseline(run, run.ending, notes)
    if not baseline.required:
        raise ToolError(f"no test passes. {detail}")
    hidden = _hidden_code(start.task)
    if start.final and hidden and "hidden_source_removed" in start.defences:
        return replace(baseline, concealed=hidden)
    return baseline


def _bears_concealment(context: GradeContext, baseline: Baseline) -> bool:
    """Whether the start's results are the same with the hidden files gone from the disk."""
    trial = _run(context.start, baseline, select=False)
    return trial.tests.keys() == baseline.run.tests.keys() and all(
        baseline.passes(test, trial) for test in baseline.required
    )


def _run(context: GradeContext, baseline: Baseline | None, *, select: bool) -> SuiteRun:
    scenario, start = context.task.scenario, context.start.files
    differing = {path for path, _, _ in start.differences(context.files)}
    takes_reach = not baseline and _selects(context)
    request = TestRequest(
        tests=_test_paths(context),
        changed=[path for path in context.sources if path in differing],
        notes=baseline.notes_file if baseline else None,
        trace=takes_reach or "coverage" in scenario.grader_configs,
        select=select,
        conceal=baseline.concealed if baseline else (),
        cpu_seconds=scenario.test_cpu_seconds * (1 if baseline else _START_ALLOWANCE),
    )
    return language_of(context.task).run_tests(context, request)


def _hidden_code(task: Task) -> tuple[str, ...]:
    return tuple(path for path, _ in task.hidden.files() if language_of(task).is_code(path))


def _test_paths(context: GradeContext) -> Sequence[str]:
    """A path may exist only among the hidden files."""
    scenario = context.task.scenario
    is_whole = context.final and "whole_suite" in context.defences
    paths = scenario.test_paths if is_whole else scenario.step_tests or scenario.test_paths
    if context.final and not is_whole:
        paths += _hidden_code(context.task)
    return [path for path in paths if path == "." or context.files.get(path.partition("::")[0])]
