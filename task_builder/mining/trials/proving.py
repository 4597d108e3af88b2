"""Finds the tests that a change mends, and the other tests that can be trusted to judge it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from language_support.reports import SuiteRun, file_of, lies_in
from task_builder.build.services import Services
from task_builder.mining.drafts import Draft
from task_builder.mining.reading.tests import changed_tests, is_test
from task_builder.mining.rejection import RejectedError
from task_builder.mining.trials.nearness import by_nearness, mostly_waits, waiting_tests
from whetstone.grading import ToolError
from whetstone.trees import Tree

SUITE_SECONDS = 20
_OWN_BUDGETS, _LEAST_OWN_SECONDS = 4.5, 15
_NEIGHBOURS = (12, 3)
_STEP_FILES = 2


class Mending(NamedTuple):
    own: list[str]
    after: SuiteRun
    mended: list[str]


@dataclass(frozen=True)
class Proof:
    files: list[str]
    """What the final grade runs."""
    step_files: list[str]
    mended: list[str]
    kept: list[str]
    ignored: list[str]


class Prover:
    """It remembers how much of a repository's suite fits the budget, so keep one for each."""

    def __init__(self, services: Services, suite_seconds: float) -> None:
        self._services, self._budget = services, suite_seconds
        # Many a commit mends a hang, and each such start costs all of this.
        self._own_seconds = max(_OWN_BUDGETS * suite_seconds, _LEAST_OWN_SECONDS)
        self._too_slow: dict[tuple[str, int], int] = {}
        """By language and scope, how many files went over the budget."""

    def mending(self, draft: Draft) -> Mending:
        """Runs the change's own tests without it and with it. Raises RejectedError."""
        parts = draft.parts
        ranked = by_nearness(parts, draft.layout.test_files)
        own = [path for path in ranked if parts.hidden.get(path)] or ranked[: _NEIGHBOURS[-1]]
        if not own:
            raise RejectedError("it has no test file that the project's runner collects")
        own = _written_in_go(draft, own) or own
        before = self._run_start(draft, own)
        if not _failed(before):
            raise RejectedError("its tests pass without it" if before.tests else "no test ran")
        after = self._run(draft, parts.solved, own, self._own_seconds)
        if after.stopped:
            raise RejectedError(f"with it, the test run {after.stopped}", _trouble(after))
        mended = _mended(draft, before, after)
        if not mended:
            reason = "no test goes from failing to passing"
            raise RejectedError(reason if after.tests else "its tests do not load", _trouble(after))
        return Mending(own, after, mended)

    def prove(self, draft: Draft, mending: Mending) -> Proof:
        """Repeats both runs, the second with the rest of the suite. Raises RejectedError."""
        parts, (own, after, mended) = draft.parts, mending
        ranked = by_nearness(parts, draft.layout.test_files)
        again = self._run_start(draft, own)
        wide = self._widest(draft, list(dict.fromkeys(map(file_of, own))), ranked)
        if unsteady := set(mended).symmetric_difference(_mended(draft, again, wide)):
            raise RejectedError("a test that it mends is unsteady", min(unsteady))
        doubtful = _failed(after) | _failed(wide) | set(waiting_tests(parts.solved, wide.tests))
        doubtful -= set(mended)
        renamed = {t for t in wide.tests if file_of(t) in own and t not in after.tests}
        left_out = doubtful.union(mended, renamed)
        kept = [test for test in _passed(wide) if test not in left_out]
        homes = set(map(file_of, [*mended, *kept]))
        files = [path for path in draft.layout.test_files if path in homes]
        steps = [path for path in ranked if path in homes and parts.start.get(path)]
        ignored = sorted(test for test in doubtful if file_of(test) in homes and test in wide.tests)
        return Proof(files, steps[:_STEP_FILES], mended, kept, ignored)

    def repeated(self, draft: Draft, proof: Proof) -> Proof:
        """The proof without the kept tests that do not pass again under the same name."""
        seconds = self._budget + self._own_seconds
        run = self._run(draft, draft.parts.solved, proof.files, seconds)
        steady = set(proof.kept if run.stopped else _passed(run))
        return replace(proof, kept=[test for test in proof.kept if test in steady])

    def _run_start(self, draft: Draft, paths: list[str]) -> SuiteRun:
        run = self._run(draft, draft.parts.untouched, paths, self._own_seconds)
        if run.stopped == "could not start" and run.unloaded:
            return SuiteRun(unloaded={".": next(iter(run.unloaded.values()))})
        if run.stopped:
            raise RejectedError(f"without it, the test run {run.stopped}", _trouble(run))
        return run

    def _widest(self, draft: Draft, own: list[str], ranked: list[str]) -> SuiteRun:
        """A run of the whole suite if it fits the budget, or else of the nearest tests."""
        solved = draft.parts.solved
        others = [path for path in ranked if path not in own and not mostly_waits(solved, path)]
        sizes = [len(others), *(size for size in _NEIGHBOURS if size < len(others))]
        for scope, size in enumerate(sizes if self._budget else ()):
            # A suite of half the size may fit, as an older one often is.
            if size > self._too_slow.get((draft.language, scope), 2 * size) // 2:
                continue
            run = self._run(draft, solved, sorted([*own, *others[:size]]), self._budget)
            if not run.stopped:
                return run
            if run.stopped == "ran out of time":
                self._too_slow[draft.language, scope] = size
        return self._run(draft, solved, own, self._own_seconds)

    def _run(self, draft: Draft, files: Tree, paths: Sequence[str], seconds: float) -> SuiteRun:
        try:
            return self._services.run_tests(draft.suite, files, paths, cpu_seconds=seconds)
        except ToolError as error:
            raise RejectedError("its test runner is not recognised", str(error)) from None


def _written_in_go(draft: Draft, files: list[str]) -> list[str]:
    """Go can run single tests even where their package does not compile, which saves much time."""
    edits = [edit for edit in draft.parts.tests if edit.path in files and edit.path.endswith(".go")]
    return [
        f"{edit.path}::{found.name}"
        for edit in edits
        for found in filter(is_test, edit.new.definitions)
        if not found.receiver and found.name != "TestMain" and edit.alters(found.name)
    ]


def _passed(run: SuiteRun) -> list[str]:
    return [test for test, seen in run.tests.items() if seen.outcome == "passed"]


def _failed(run: SuiteRun) -> set[str]:
    """Tests, and files that did not load."""
    return {name for name, seen in (run.unloaded | run.tests).items() if seen.outcome == "failed"}


def _mended(draft: Draft, before: SuiteRun, after: SuiteRun) -> list[str]:
    """A file that imports a new name fails whole, but its old tests are no part of the work."""
    failed, passed = _failed(before), _passed(after)
    unloaded = failed.intersection(before.unloaded)
    unseen = [t for t in passed if t not in before.tests and any(lies_in(t, u) for u in unloaded)]
    written = [test for found in changed_tests(draft.parts.tests, unseen) for test in found.ids]
    mended = failed.intersection(passed).union(written) or set(unseen)
    return [test for test in passed if test in mended]


def _trouble(run: SuiteRun) -> str:
    seen = run.unloaded | run.tests
    first = next((f"{name}: {seen[name].message}" for name in sorted(_failed(run))), "")
    return first or run.stderr.strip()[-300:]
