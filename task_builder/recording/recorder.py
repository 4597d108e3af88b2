"""Records one function's calls, keeps those that repeat, and counts the mutants that are caught."""

from __future__ import annotations

import functools
import random
import threading
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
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
    survivors: tuple[Mutant, ...] = field(default=(), repr=False)

    @property
    def caught(self) -> int:
        return self.caught_by_calls + self.caught_by_tests


class Recorder:
    """Threads may share one. The same project gives the same recordings."""

    def __init__(self, project: Project, count: int = CALLS_KEPT) -> None:
        self.project = project
        self.drivers = Drivers(project.files, project.survey.sources, project.tests)
        self._count = count
        self._locks: dict[Function, threading.Lock] = {}
        self._known: dict[Function, Recorded] = {}

    def jobs(self, tests: Collection[str]) -> Jobs:
        drivers = self.drivers
        return Jobs(self.project.suite, drivers.for_tests(tests), drivers.test_files(tests))

    def of(self, function: Function) -> Recorded:
        with self._locks.setdefault(function, threading.Lock()):
            if function not in self._known:
                self._known[function] = self.rewritten(function, function, self.project.files)
        return self._known[function]

    def rewritten(self, original: Function, function: Function, files: Tree) -> Recorded:
        """`function` is what `original` has become in `files`."""
        text = (files.read(function.path) or b"").decode()
        mutants, tests = mutants_of(text, function), self._tests_for(original)
        jobs = self.jobs(tests)
        request = {
            "target": [function.path, function.name, function.first_line, function.last_line],
            "text": own_lines(text, function),
            "sources": self.project.survey.sources,
            "tests": tests,
            "mutants": [(mutant.line, mutant.text) for mutant in mutants],
            "most_work": _WORK,
            "count": self._count,
        }
        found = jobs.search(files, request) if jobs.test_files else None
        if not found or not found["digests"]:
            return Recorded(Recording(function=function.key), mutants=len(mutants))
        recording = Recording(function=function.key, **found["recording"])
        steady = self._steady(jobs, files, function.path, recording, found["digests"])
        killers = [
            [wordless for number, wordless in each.items() if int(number) in steady]
            for each in found["killers"]
        ]
        missed = [mutant for mutant, each in zip(mutants, killers, strict=True) if not each]
        is_caught = functools.partial(self._fails_a_test, original, function, files)
        survivors = tuple(mutant for mutant in missed if not is_caught(mutant))
        calls = {number: recording.calls[number] for number in sorted(steady)}
        seeds = [recording.seeds[call.seed] for call in calls.values()]
        return Recorded(
            recording.model_copy(update={"calls": tuple(calls.values())}),
            tuple(dict.fromkeys(seed for seed in seeds if not is_direct(seed))) or (*tests[:1],),
            frozenset(call for number, call in calls.items() if found["is_new"][number]),
            len(mutants),
            len(mutants) - len(missed),
            sum(map(any, killers)),
            len(missed) - len(survivors),
            survivors,
        )

    def _tests_for(self, function: Function) -> list[str]:
        """A few for each line, the rarest lines first, and then others from the same files."""
        project, chance = self.project, random.Random(function.key)
        lines = range(function.first_line, function.last_line + 1)
        reach = project.survey.reach.get(function.path, {})
        groups = sorted({reach[line] for line in lines if line in reach}, key=_size_then_value)
        chosen: list[str] = []
        for tests, wanted in [*((g, _TESTS_FOR_A_LINE) for g in groups), (-1, _TESTS_WANTED)]:
            offered = project.tests_reaching(function.path, lines[0], lines[-1], among=tests)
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
