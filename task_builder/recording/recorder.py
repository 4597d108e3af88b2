"""Records one function's calls, keeps those that repeat, and counts the mutants that are caught."""

from __future__ import annotations

import functools
import random
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from language_support.python.inside.calls.stage import is_direct
from task_builder.build.preparation.project import Function, Project
from task_builder.recording.drivers import Drivers
from task_builder.recording.jobs import Jobs
from task_builder.recording.mutants import Mutant, mutants_of, own_lines
from task_builder.recording.twins import twin_of
from whetstone.tasks.calls import Call, Recording
from whetstone.trees import Tree

CALLS_KEPT = 120
_WORK = 1_500_000
"""In Python calls, for one function's search. It comes to a few seconds."""
_TESTS_FOR_A_LINE = 3
_TESTS_WANTED = 40
_LAST_LINE = 1 << 30
_SURVIVOR_BUDGET_MS = 300


@dataclass(frozen=True)
class Recorded:
    recording: Recording
    tests: tuple[str, ...] = ()
    """Those whose drivers the calls need."""
    unguessable: frozenset[Call] = frozenset()
    """The calls whose outcome is not that of any test."""
    mutants: int = 0
    caught_by_calls: int = 0
    caught_without_wording: int = 0
    """By the calls."""
    caught_by_tests: int = 0
    """Of those that the calls miss."""

    @property
    def caught(self) -> int:
        return self.caught_by_calls + self.caught_by_tests


class Recorder:
    """Threads may share one. The same project gives the same recordings."""

    def __init__(self, project: Project, count: int = CALLS_KEPT) -> None:
        self.project = project
        self.drivers = Drivers(project.files, project.survey.sources, project.tests)
        self._count = count
        self._locks: dict[Function | str, threading.Lock] = {}
        self._known: dict[Function | str, Recorded] = {}

    def jobs(self, tests: Collection[str]) -> Jobs:
        drivers = self.drivers
        return Jobs(self.project.suite, drivers.for_tests(tests), drivers.test_files(tests))

    def of(self, function: Function) -> Recorded:
        return self._once(function, lambda: self.rewritten(function, function, self.project.files))

    def of_file(self, path: str) -> Recorded:
        """The unvaried calls of enough tests to run the file's lines. They guard the rest of it."""
        return self._once(path, lambda: self._unvaried(path))

    def _once(self, subject: Function | str, record: Callable[[], Recorded]) -> Recorded:
        with self._locks.setdefault(subject, threading.Lock()):
            if subject not in self._known:
                self._known[subject] = record()
        return self._known[subject]

    def _unvaried(self, path: str) -> Recorded:
        files, tests = self.project.files, self._tests_for(path, range(1, _LAST_LINE), 1, 0)
        request = {"mode": "unvaried", "target": [path, "", 1, _LAST_LINE]}
        return self._search(files, path, path, tests, request)[0]

    def rewritten(self, original: Function, function: Function, files: Tree) -> Recorded:
        """`function` is what `original` has become in `files`."""
        text = (files.read(function.path) or b"").decode()
        mutants = mutants_of(text, function)
        lines = range(original.first_line, original.last_line + 1)
        tests = self._tests_for(original.path, lines, _TESTS_FOR_A_LINE, _TESTS_WANTED)
        request = {
            "mode": "varied",
            "target": [function.path, function.name, function.first_line, function.last_line],
            "text": own_lines(text, function),
            "mutants": [(mutant.line, mutant.text) for mutant in mutants],
            "most_work": _WORK,
            "count": self._count,
        }
        recorded, steady, found = self._search(files, function.path, function.key, tests, request)
        if not found:
            return replace(recorded, mutants=len(mutants))
        killers = [
            [wordless for number, wordless in each.items() if int(number) in steady]
            for each in found["killers"]
        ]
        missed = [mutant for mutant, each in zip(mutants, killers, strict=True) if not each]
        is_caught = functools.partial(self._fails_a_test, original, function, files)
        calls = zip(steady, recorded.recording.calls, strict=True)
        return replace(
            recorded,
            unguessable=frozenset(call for number, call in calls if found["is_new"][number]),
            mutants=len(mutants),
            caught_by_calls=len(mutants) - len(missed),
            caught_without_wording=sum(map(any, killers)),
            caught_by_tests=sum(map(is_caught, missed)),
        )

    def _search(
        self, files: Tree, path: str, name: str, tests: list[str], request: Mapping[str, object]
    ) -> tuple[Recorded, list[int], Any]:
        """The calls that repeat, their numbers among all that were found, and the jail's report."""
        jobs = self.jobs(tests)
        request = {"sources": self.project.survey.sources, "tests": tests, **request}
        found = jobs.search(files, request) if jobs.test_files else None
        if not found or not found["digests"]:
            return Recorded(Recording(function=name)), [], None
        recording = Recording(function=name, **found["recording"])
        steady = sorted(self._steady(jobs, files, path, recording, found["digests"]))
        calls = tuple(recording.calls[number] for number in steady)
        seeds = dict.fromkeys(recording.seeds[call.seed] for call in calls)
        # Even direct calls need one test's file, which sets up the imports.
        needed = tuple(seed for seed in seeds if not is_direct(seed)) or (tests[0],)
        return Recorded(recording.model_copy(update={"calls": calls}), needed), steady, found

    def _tests_for(self, path: str, lines: range, for_a_line: int, in_all: int) -> list[str]:
        """A few for each line, the rarest lines first, and then others from the same files."""
        project, chance = self.project, random.Random(f"{path} {lines}")
        reach = project.survey.reach.get(path, {})
        groups = sorted({reach[line] for line in reach if line in lines}, key=_size_then_value)
        chosen: list[str] = []
        for tests, wanted in [*((g, for_a_line) for g in groups), (-1, in_all)]:
            offered = project.tests_reaching(path, lines[0], lines[-1], among=tests)
            offered = [test for test in offered if test.partition("::")[0].endswith(".py")]
            chance.shuffle(offered)
            wanted -= len(set(offered).intersection(chosen))
            files = {test.partition("::")[0] for test in chosen}
            offered.sort(key=lambda t: (t.partition("::")[0] not in files, _is_slow(project, t)))
            chosen += [test for test in offered if test not in chosen][: max(wanted, 0)]
        return chosen

    def _steady(
        self, jobs: Jobs, files: Tree, path: str, recording: Recording, digests: Sequence[Any]
    ) -> set[int]:
        """The calls that do the same in another order and process, and on a harmless rewrite."""
        for renamed in (True, False):
            twin = files.changed({path: twin_of(files, path, renamed=renamed)})
            again = jobs.replay(twin, [recording], otherwise=True)
            # Where order or an address decides the outcome, some variations agree by luck.
            unsteady = {
                call.seed
                for number, call in enumerate(recording.calls)
                if again.of(number, call) != digests[number][0 if call.wording else 1]
            }
            steady = {n for n, call in enumerate(recording.calls) if call.seed not in unsteady}
            # Renaming breaks code that builds its names, which no refactoring could rename either.
            if 2 * len(steady) > len(digests):
                break
        return steady

    def _fails_a_test(
        self, original: Function, function: Function, files: Tree, mutant: Mutant
    ) -> bool:
        project = self.project
        lines = original.first_line, original.last_line
        if function is original:
            lines = mutant.line, mutant.line
        reaching = project.tests_reaching(original.path, *lines)
        if not reaching:
            return False
        tests = project.filled([project.cheapest(reaching, [])], reaching, _SURVIVOR_BUDGET_MS)
        run = project.run_tests(files.changed({function.path: mutant.file.encode()}), tests)
        return not run.all_passed


@functools.lru_cache(maxsize=256)
def recorder_of(project: Project) -> Recorder:
    return Recorder(project)


def _size_then_value(tests: int) -> tuple[int, int]:
    return tests.bit_count(), tests


def _is_slow(project: Project, test: str) -> bool:
    return project.survey.cost_ms[test] > 200
