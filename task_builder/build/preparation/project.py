"""A project that is ready to make tasks from: its files, its functions and its steady tests."""

from __future__ import annotations

import ast
import random
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from task_builder.build.preparation.suite import Suite, Survey, TestRun
from task_builder.build.services import Services
from task_builder.mining.commits.repository import Repository
from task_builder.source.syntax import first_line, last_line, parsed
from whetstone.tasks import Task
from whetstone.trees import FILE, Entry, Tree
from whetstone.v1.grader_pb2 import GradeReport

TEST_BUDGET_MS = 120
_RUNS_KEPT = 32
_MS_PER_TEST_FILE_KB = 2.5
_LICENCE = re.compile(r"(.*[._-])?(licen[cs]es?|copying|notice|authors)([._-].*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Function:
    """A function or method. Those nested in it count as part of it."""

    path: str
    name: str
    """With its classes, as in `Parser.parse`."""
    first_line: int
    """Of its first decorator, if it has one."""
    last_line: int
    node: ast.FunctionDef | ast.AsyncFunctionDef = field(compare=False, repr=False)

    @property
    def key(self) -> str:
        return f"{self.path}::{self.name}"


@dataclass(frozen=True)
class History:
    repository: Repository
    tip: str
    exclude: tuple[str, ...]
    """The paths that no task may show."""


@dataclass(frozen=True, eq=False)
class Project:
    """A test here is a test function with all its cases, named as pytest would take it."""

    name: str
    version: str
    source_paths: tuple[str, ...]
    test_paths: tuple[str, ...]
    suite: Suite
    survey: Survey
    services: Services
    split: str = "train"
    """Of all its tasks, since each shows the code that the others ask for."""
    test_budget_ms: float = TEST_BUDGET_MS
    history: History | None = None
    names_tests: bool = False
    """Whether a repair's statement names failing tests, in place of a symptom."""
    reviews_rewrites: bool = True
    """Whether harmless rewrites stand in for commits, if its history gives no review."""

    @property
    def files(self) -> Tree:
        return self.suite.files

    @property
    def dependencies(self) -> Tree:
        return self.suite.dependencies

    @property
    def python_path(self) -> tuple[str, ...]:
        return self.suite.python_path

    @property
    def pytest_args(self) -> tuple[str, ...]:
        return self.suite.pytest_args

    @property
    def tests(self) -> tuple[str, ...]:
        """Those that passed in every trial run, in the suite's order."""
        return self.survey.tests

    @cached_property
    def test_files(self) -> tuple[str, ...]:
        """The Python files that hold tests, steady or not, apart from the sources."""
        paths = dict.fromkeys(map(_file_of, (*self.tests, *self.survey.left_out)))
        return tuple(p for p in paths if p.endswith(".py") and p not in self.survey.sources)

    @property
    def modules(self) -> tuple[str, ...]:
        """The source files to work on: UTF-8, not generated, and safe to parse in this process."""
        return self.survey.modules

    @cached_property
    def licences(self) -> Tree:
        entries = self.files.entries
        return Tree.of({name: entries[name] for name in entries if _LICENCE.fullmatch(name)})

    def text(self, path: str) -> str:
        """With its line endings and any byte order mark, so that `encode()` gives the file."""
        return (self.files.read(path) or b"").decode()

    def with_files(self, contents: Mapping[str, bytes]) -> Tree:
        """`files` with these rewritten. Each keeps its mode, which would otherwise mark it."""
        modes = {path: entry.mode for path in contents if (entry := self.files.get(path))}
        return self.files.changed(
            {path: Entry.file(data, modes.get(path, FILE)) for path, data in contents.items()}
        )

    @cached_property
    def functions(self) -> tuple[Function, ...]:
        sources = {path: self.files.read(path) or b"" for path in self.modules}
        return tuple(found for path in sources for found in functions_of(path, sources[path]))

    def tests_reaching(
        self, path: str, first_line: int = 1, last_line: int = 1 << 30, among: int = -1
    ) -> list[str]:
        """The tests that run any of these lines. What runs on import belongs to no test."""
        reached = 0
        for line, tests in self.survey.reach.get(path, {}).items():
            if first_line <= line <= last_line:
                reached |= tests & among
        return [test for number, test in enumerate(self.tests) if reached >> number & 1]

    def scope(self, places: Iterable[tuple[str, int, int]], chance: random.Random) -> list[str]:
        """The tests for a task's steps, given (path, first line, last line) of its work.

        First come enough to run every such line that any test runs, whatever they cost. Then come
        others that reach those lines, while they fit the budget.
        """
        lines = [
            tests
            for path, first, last in places
            for line, tests in self.survey.reach.get(path, {}).items()
            if first <= line <= last
        ]
        order = [n for n in range(len(self.tests)) if any(tests >> n & 1 for tests in lines)]
        chance.shuffle(order)
        chosen: list[str] = []
        unrun = lines
        while unrun:
            best = max(order, key=lambda n: self._worth(n, unrun, chosen))
            chosen.append(self.tests[best])
            unrun = [tests for tests in unrun if not tests >> best & 1]
        return self.filled(chosen, [self.tests[n] for n in order])

    def filled(
        self, chosen: Sequence[str], offered: Iterable[str], budget_ms: float | None = None
    ) -> list[str]:
        """`chosen`, and as many of `offered` as fit the budget, in the suite's order."""
        kept, budget = set(chosen), self.test_budget_ms if budget_ms is None else budget_ms
        files = {_file_of(test) for test in kept}
        spent = sum(map(self._file_cost, files)) / 2 + sum(self.survey.cost_ms[t] for t in kept)
        for test in sorted(offered, key=lambda test: _file_of(test) not in files):
            cost = self._added_cost(test, files)
            if test not in kept and spent + cost <= budget:
                kept.add(test)
                files.add(_file_of(test))
                spent += cost
        return [test for test in self.tests if test in kept]

    def cheapest(self, offered: Sequence[str], chosen: Sequence[str]) -> str:
        """The first of the tests that add least to the cost of running `chosen`."""
        files = set(map(_file_of, chosen))
        return min(offered, key=lambda test: self._added_cost(test, files))

    def run_tests(self, files: Tree, tests: Sequence[str]) -> TestRun:
        """Runs these tests on a changed copy of `self.files`, in the jail. It blocks."""
        return self._recent_runs(files, tuple(tests))

    @cached_property
    def _recent_runs(self) -> Callable[[Tree, tuple[str, ...]], TestRun]:
        """Admission asks for some runs that a generator has just made."""

        @lru_cache(maxsize=_RUNS_KEPT)
        def run(files: Tree, tests: tuple[str, ...]) -> TestRun:
            return self.suite.run(files, tests, sum(self.survey.cost_ms.get(t, 100) for t in tests))

        return run

    def grade(self, task: Task, files: Tree) -> GradeReport:
        """The final grade of a workspace. Admission gets the same grade from the cache."""
        return self.services.grade(task, files)

    def _worth(self, number: int, unrun: Sequence[int], chosen: Sequence[str]) -> float:
        cost = self._added_cost(self.tests[number], set(map(_file_of, chosen)))
        return sum(tests >> number & 1 for tests in unrun) / (cost + 1)

    def _added_cost(self, test: str, files: set[str]) -> float:
        path = _file_of(test)
        return self.survey.cost_ms[test] + (0 if path in files else self._file_cost(path))

    def _file_cost(self, path: str) -> float:
        return len(self.files.read(path) or b"") / 1000 * _MS_PER_TEST_FILE_KB


def _file_of(test: str) -> str:
    return test.partition("::")[0]


def functions_of(path: str, source: bytes) -> list[Function]:
    return list(functions_in(path, parsed(source)))


def functions_in(path: str, node: ast.AST, prefix: str = "") -> Iterator[Function]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef):
            yield Function(path, prefix + child.name, first_line(child), last_line(child), child)
        elif isinstance(child, ast.ClassDef):
            yield from functions_in(path, child, f"{prefix}{child.name}.")
        elif not isinstance(child, ast.expr):
            yield from functions_in(path, child, prefix)
