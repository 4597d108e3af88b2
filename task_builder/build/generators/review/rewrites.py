"""Harmless rewrites as pull requests. Bugs are planted in some, and tests confirm every label."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from random import Random

from task_builder.build.generators.base import Attempt, Candidate, RejectedError
from task_builder.build.generators.harmless.modules import Definition, Module
from task_builder.build.generators.harmless.workbench import Workbench, planned
from task_builder.build.generators.review.changes import Change, Slip, first_line, unified_diff
from task_builder.build.generators.review.covers import cover
from task_builder.build.generators.review.labels import (
    ADMITS_A_FAULT,
    Labelled,
    finding_of,
    review_task,
)
from task_builder.build.generators.review.pulls import Pull, drafted
from task_builder.build.preparation.suite import TestRun

_LONGEST_FUNCTION = 70
_LEAST_TESTED = 0.6
_TURNS_FOR_A_FUNCTION = 2
_TESTS_CONSIDERED = 20
_TESTS_FOR_A_BUG = 10

DESCRIPTION = """\
These pull requests to {project} are all meant to leave its behaviour as it is. Each stands alone, \
and shows the functions that it changes in full. Flag a line only if the change makes the code \
behave differently, and approve a pull request that does not. Matters of taste, and faults that \
the old code had too, are not findings."""


class RewriteReviews(Workbench):
    row = "review"

    def attempts(self) -> Iterator[Attempt]:
        pile = [found for found in self.functions if self._is_reviewable(found)]
        turns = range(len(pile) * _TURNS_FOR_A_FUNCTION)
        # Drafts are made in order, so that each can avoid the bugs of those before it.
        taken: set[str] = set()
        return planned(partial(self._plan, pile, n, taken) for n in turns)

    def _is_reviewable(self, found: Definition) -> bool:
        return (
            found.last - found.first < _LONGEST_FUNCTION
            and self.tested_share(found) >= _LEAST_TESTED
            and not ADMITS_A_FAULT.search(found.text)
            and found.snippet.is_editable
        )

    def _plan(self, pile: list[Definition], number: int, taken: set[str]) -> Attempt | None:
        chance = self.chance(number)
        if not (pulls := drafted(self.project, pile, taken, chance)):
            return None
        # Never none, which would pay for approving blindly, and so for balance never all.
        faulty = chance.sample(range(len(pulls)), chance.randint(1, len(pulls) - 1))
        taken.update(pulls[n].slips[0].key for n in faulty)
        return partial(self._attempt, pulls, faulty, number)

    def _attempt(self, pulls: list[Pull], faulty: list[int], number: int) -> Candidate:
        chance = self.chance(number, "attempt")
        covers = [cover(pull.changes, chance) for pull in pulls]
        tests = self._tests(pulls, [pulls[n] for n in faulty], chance)
        run = self._run([change for pull in pulls for change in pull.changes], tests)
        if not run.all_passed or len(run.passed) != len(tests):
            detail = next(iter((run.unloaded | run.failed).values()), run.stderr)
            raise RejectedError("the rewritten code fails a test", detail)
        bugs = {n: self._confirmed(pulls[n], tests) for n in faulty}

        labelled = []
        for n, pull in enumerate(pulls):
            changes, findings = pull.changes, []
            if n in bugs:
                slip, run = bugs[n]
                changes, code = pull.with_bug(slip), slip.clean.lines[slip.row]
                line = first_line(slip.faulty, changes) + slip.row
                findings.append(finding_of(slip.mutation, code, run, slip.path, line))
            labelled.append(Labelled(covers[n], unified_diff(changes), findings))
        return review_task(self, DESCRIPTION, labelled, [slip.key for slip, _ in bugs.values()])

    def _reaching(self, slip: Slip) -> list[str]:
        return self.project.tests_reaching(slip.path, slip.origin, slip.origin)

    def _tests(self, pulls: Sequence[Pull], faulty: Sequence[Pull], chance: Random) -> list[str]:
        """One for each changed line that any test runs, and more for where the bugs may go."""
        project = self.project
        near = [self._reaching(slip) for pull in faulty for slip in pull.slips]
        needs = list(near)
        for change in (change for pull in pulls for change in pull.changes):
            found = change.before
            lines = (found.first + n for b in change.blocks if not b.is_same for n in b.old)
            needs += [project.tests_reaching(found.module.path, line, line) for line in lines]
        chosen: list[str] = []
        for tests in sorted(needs, key=len):
            if tests and set(chosen).isdisjoint(tests):
                chosen.append(project.cheapest(_some(tests, chance), chosen))
        more = [test for tests in near for test in _some(tests, chance)]
        return project.filled(chosen, chance.sample(more, len(more)))

    def _run(self, changes: Iterable[Change], tests: Sequence[str]) -> TestRun:
        texts: dict[Module, dict[Definition, str]] = defaultdict(dict)
        for change in changes:
            texts[change.before.module][change.before] = change.text
        files = {module.path: module.rewritten(texts[module]).data for module in texts}
        return self.project.run_tests(self.project.with_files(files), tests)

    def _confirmed(self, pull: Pull, tests: Sequence[str]) -> tuple[Slip, TestRun]:
        for slip in pull.slips:
            run = self._run(pull.with_bug(slip), _of_few_files(self._reaching(slip), tests))
            if run.finished and run.failed and not run.unloaded:
                return slip, run
        raise RejectedError("no test notices the bug")


def _of_few_files(reaching: Sequence[str], passed: Sequence[str]) -> list[str]:
    """Loading a file of tests costs more than running a few of them."""
    tests = [test for test in passed if test in reaching]
    sizes = Counter(test.partition("::")[0] for test in tests).most_common(2)
    files = [path for path, _ in sizes[: 1 if sizes[0][1] > 2 else 2]]
    return [test for test in tests if test.partition("::")[0] in files][:_TESTS_FOR_A_BUG]


def _some(tests: Sequence[str], chance: Random) -> list[str]:
    return chance.sample(tests, min(len(tests), _TESTS_CONSIDERED))
