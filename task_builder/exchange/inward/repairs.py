"""Runs a row's tests with and without its fix, and writes the task that its lists describe."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from language_support.reports import SuiteRun, file_of
from task_builder.exchange.inward.drafting import Means, draft_row
from task_builder.exchange.inward.names import Names
from task_builder.exchange.inward.rows import Row
from task_builder.mining.drafts import Draft
from task_builder.mining.rejection import RejectedError
from task_builder.mining.trials.admission import admit
from task_builder.mining.trials.leaks import check_runtime, check_start
from whetstone.tasks import Task, task_documents
from whetstone.trees import Tree, printable

MAX_TEST_SECONDS = 500
_MAX_STEPS = 60
_STEP_FILES = 2
_TITLE_CHARS = 100


class Imported(NamedTuple):
    task: Task
    dropped: dict[str, list[str]]
    """By reason, the names in its lists that are not required."""


def import_row(row: Row, slug: str, split: str, means: Means) -> Imported:
    """Raises RejectedError, or a CallerError."""
    draft, services = draft_row(row, slug, means), means.services
    parts, files = draft.parts, draft.layout.test_files
    if not files:
        raise RejectedError("none of its tests' files can be found")
    check_start(parts)
    check_runtime(draft, services)
    after = services.run_tests(draft.suite, parts.solved, files, cpu_seconds=MAX_TEST_SECONDS)
    if after.stopped:
        raise RejectedError(f"with the fix, the test run {after.stopped}", after.stderr[-400:])
    before = services.run_tests(draft.suite, parts.untouched, files, cpu_seconds=MAX_TEST_SECONDS)
    names, dropped = Names(after.tests, parts.solved), dict[str, list[str]]()
    wanted = _passing(row.fail_to_pass, names, after, dropped)
    required = wanted | _passing(row.pass_to_pass, names, after, dropped)
    kept = required & passed_in(before)
    if not wanted - kept:
        raise RejectedError(
            "no test of FAIL_TO_PASS goes from failing to passing here",
            _why_none(row, names, after),
        )
    homes = {file_of(test) for test in required}
    nearest = sorted(homes, key=lambda path: (not parts.hidden.get(path), path))
    scenario = {
        "every_test_must_pass": True,
        "test_cpu_seconds": MAX_TEST_SECONDS,
        "test_paths": [path for path in files if path in homes] or files,
        "step_tests": [path for path in nearest if parts.start.get(path)][:_STEP_FILES],
        "tests": {"must_mend": sorted(required - kept), "must_keep": sorted(kept)},
    }
    task = task_of(draft, row.problem_statement, split, scenario)
    admit(task, services)
    return Imported(task, dropped)


def task_of(draft: Draft, statement: str, split: str, settings: Mapping[str, Any]) -> Task:
    text = printable(statement).replace("\r\n", "\n").replace("\0", "").strip()
    scenario = {
        "slug": draft.slug,
        "name": text.partition("\n")[0].strip("# ")[:_TITLE_CHARS],
        "kind": "repair",
        "difficulty": draft.parts.difficulty,
        "split": split,
        "description": text,
        "max_steps": _MAX_STEPS,
        **draft.settings,
        **settings,
    }
    truth = {"origin": draft.origin} if draft.origin else None
    return Task.from_tree(draft.files.overlaid(Tree.from_files(task_documents(scenario, truth))))


def passed_in(run: SuiteRun) -> set[str]:
    return {test for test, seen in run.tests.items() if seen.outcome == "passed"}


def _passing(
    listed: list[str], names: Names, run: SuiteRun, dropped: dict[str, list[str]]
) -> set[str]:
    found = set[str]()
    for name in dict.fromkeys(listed):
        outcomes = {test: run.tests[test].outcome for test in names.meant_by(name)}
        found.update(test for test, outcome in outcomes.items() if outcome == "passed")
        if "passed" not in outcomes.values():
            why = "failing with the fix" if "failed" in outcomes.values() else "skipped or xfail"
            dropped.setdefault(why if outcomes else "not found", []).append(name)
    return found


def _why_none(row: Row, names: Names, run: SuiteRun) -> str:
    name = row.fail_to_pass[0]
    if not (tests := names.meant_by(name)):
        unloaded = [f"{path} did not load: {seen.message}" for path, seen in run.unloaded.items()]
        return next(iter(unloaded), f"{name} was not found")
    seen = run.tests[tests[0]]
    if seen.outcome == "passed":
        return f"{name} passes without the fix"
    return f"{name} {seen.outcome} with the fix: {seen.message}"
