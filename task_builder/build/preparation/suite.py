"""Runs a project's tests in the jail, and finds out which can be relied on."""

from __future__ import annotations

import functools
import hashlib
import json
import re
import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import zstandard

from language_support.python.calls import BYTECODE_FILE
from language_support.python.programs import program
from task_builder.build.services import Services
from task_builder.source.syntax import parsed
from whetstone.errors import InvalidRequestError
from whetstone.tasks.runtime import Recipe, RuntimeLock
from whetstone.trees import Tree
from whetstone.v1.sandbox_pb2 import OUTCOME_EXITED, Job

_SURVEY_CPU_SECONDS = 600
_TRACE_CPU_SECONDS = 30
_MAX_FATAL_TESTS = 5
_MAX_SHARE_TIMED_BY_SOURCES = 0.1
_MS_PER_CASE = 1
_CALLS_PER_MS = 2000
_ADDRESS = re.compile(r"0x[0-9a-f]{8,}")


@dataclass
class TestRun:
    __test__ = False

    passed: list[str] = field(default_factory=list)
    """The test functions with a case that passed, and none that failed."""
    failed: dict[str, str] = field(default_factory=dict)
    """Each failing test function's first message."""
    failed_cases: list[tuple[str, str]] = field(default_factory=list)
    """(Test function, case) pairs."""
    unloaded: dict[str, str] = field(default_factory=dict)
    """Why each file could not be collected."""
    finished: bool = False
    """False if it hung, crashed or could not start."""
    cases: dict[str, list[str]] = field(default_factory=dict)
    """Each test function's cases, by name."""
    last_started: str = ""
    ending: dict[str, Any] = field(default_factory=dict)
    stderr: str = ""

    @property
    def all_passed(self) -> bool:
        return self.finished and bool(self.passed) and not (self.failed or self.unloaded)


@dataclass(frozen=True)
class Survey:
    tests: tuple[str, ...]
    cost_ms: Mapping[str, float]
    """Worked out from counts of cases and calls, so that it is the same on any machine."""
    reach: Mapping[str, Mapping[int, int]]
    """By path and line, the tests that run it: bit n stands for `tests[n]`."""
    sources: tuple[str, ...]
    modules: tuple[str, ...]
    left_out: Mapping[str, str]
    """Why each of the other tests, and each file that does not load, is not used."""


class BuiltRuntime(NamedTuple):
    recipe: Recipe
    lock: RuntimeLock


@dataclass(frozen=True)
class Suite:
    services: Services
    files: Tree
    dependencies: Tree
    python_path: tuple[str, ...]
    pytest_args: tuple[str, ...]
    runtime: BuiltRuntime | None = None
    bytecode: bytes = b""
    kept: Path | None = None
    """A folder for the reports of whole runs, so that a resumed build sees the same ones."""

    @property
    def runtime_digest(self) -> str:
        return self.runtime.lock.digest if self.runtime else ""

    def run(self, files: Tree, tests: Sequence[str], expected_ms: float) -> TestRun:
        # Far above what a run needs, so that load does not decide it, yet a hang is cheap.
        slack = 1.5 if self.bytecode else 20
        return self._run(files, tests, slack + expected_ms / 100 + self.dependencies.size / 1e7)

    def traced(self, tests: Sequence[str], sources: Sequence[str]) -> tuple[Suite, TestRun]:
        """A suite that starts sooner, and one run that has measured what each test reaches."""
        cold = replace(self, bytecode=b"", kept=None)
        options = {"sources": sources, "measure": "reach", "survey": True}
        run = cold._run(self.files, tests, _TRACE_CPU_SECONDS, **options)
        compiled = run.ending.get("bytecode")
        return replace(cold, bytecode=json.dumps(compiled).encode() if compiled else b""), run

    def surveyed(self, paths: Sequence[str], sources: Sequence[str]) -> tuple[Suite, Survey]:
        """Three runs: forwards for reach, backwards for cost, and again with another seed."""
        left_out: dict[str, str] = {}

        def trial(suite: Suite, **options: object) -> TestRun:
            for _ in range(_MAX_FATAL_TESTS):
                asked = {"sources": sources, "without": [*left_out], "announce": True, **options}
                run = suite._run(self.files, paths, _SURVEY_CPU_SECONDS, **asked)
                if run.finished or not run.last_started:
                    break
                left_out[run.last_started] = "it hangs or ends the run"
            if not (run.finished and run.passed):
                raise InvalidRequestError(_why_useless(run))
            return run

        first = trial(self, measure="reach", survey=True)
        left_out |= {name: f"does not load: {why}" for name, why in first.unloaded.items()}
        left_out |= {name: f"fails: {why}" for name, why in first.failed.items()}
        compiled = first.ending["bytecode"]
        suite = replace(self, bytecode=json.dumps(compiled).encode() if compiled else b"")
        second = trial(suite, measure="calls", backwards=True, seed=1)
        third = trial(suite, seed=2)
        steady = set(second.passed).intersection(third.passed)
        left_out |= {test: "flaky" for test in first.passed if test not in steady}
        for test in filter(steady.__contains__, first.passed):
            # Graders know a case by its name, which may come from its place in a set.
            if len({tuple(sorted(run.cases[test])) for run in (first, second, third)}) > 1:
                left_out[test] = "its cases are named differently in each process"
        calls = second.ending["measured"]["calls"]
        left_out |= dict.fromkeys(_timed(second), "it depends on timing")
        tests = tuple(test for test in first.passed if test not in left_out)
        costs = {t: len(first.cases[t]) * _MS_PER_CASE + _coarse(calls.get(t, 0)) for t in tests}
        reach = _reach(first.ending["measured"], tests)
        modules = tuple(path for path in first.ending["modules"] if self._parses_here(path))
        return suite, Survey(tests, costs, reach, tuple(sources), modules, left_out)

    def _parses_here(self, path: str) -> bool:
        """The jail has found it safe to parse, but a runtime's Python may know newer syntax."""
        try:
            return not self.runtime or bool(parsed(self.files.read(path) or b""))
        except SyntaxError:
            return False

    def _run(self, files: Tree, tests: Sequence[str], seconds: float, **options: object) -> TestRun:
        request = {
            "args": [*tests, *self.pytest_args],
            "python_path": self.python_path,
            "bytecode": BYTECODE_FILE if self.bytecode else "",
            "measure": "",
            "sources": [],
            "without": [],
            "seed": 0,
            **dict.fromkeys(["survey", "backwards", "announce"], False),
            **options,
        }
        job = Job(
            argv=["pytest"],
            runtime=self.runtime_digest,
            stdin=json.dumps(request).encode(),
            cpu_seconds=seconds,
            wall_seconds=min(2 * seconds + 20, _SURVEY_CPU_SECONDS),
        )
        surveyor = program("survey.entry")
        job.program.module = surveyor.module
        # Forks of one process share its addresses, and so the hash of None.
        job.program.cold = bool(options.get("seed"))
        named = files.digest + self.dependencies.digest + surveyor.files.digest + job.stdin
        named += job.runtime.encode()
        file = self.kept / hashlib.sha256(named).hexdigest() if self.kept and options else None
        if file and file.exists():
            return _read_report(zstandard.decompress(file.read_bytes()))
        result, _ = self.services.run(
            job,
            files.overlaid(self.bytecode_file),
            base=self.files.overlaid(self.bytecode_file),
            program=surveyor.files,
            dependencies=self.dependencies,
        )
        run = _read_report(result.report)
        run.finished &= result.outcome == OUTCOME_EXITED
        run.stderr = result.stderr.decode(errors="replace")
        if file and run.finished:
            draft = file.with_suffix(f".{threading.get_ident()}")
            draft.write_bytes(zstandard.compress(result.report))
            draft.rename(file)
        return run

    @functools.cached_property
    def bytecode_file(self) -> Tree:
        return Tree.from_files({BYTECODE_FILE: self.bytecode} if self.bytecode else {})


def _read_report(report: bytes) -> TestRun:
    run, passed = TestRun(), {}
    for line in report.split(b"\n")[:-1]:
        try:
            record = json.loads(line)
        except ValueError:
            return run
        match record:
            case {"test": test, "case": case, "outcome": outcome, "message": message}:
                run.cases.setdefault(test, []).append(_ADDRESS.sub("", case))
                if outcome == "failed":
                    run.failed.setdefault(test, message)
                    run.failed_cases.append((test, case))
                elif outcome == "passed":
                    passed[test] = True
            case {"started": test}:
                run.last_started = test
            case {"unloaded": name, "message": message}:
                run.unloaded[name] = message
            case {"ending": ending}:
                run.ending, run.finished = ending, True
    run.passed = [test for test in passed if test not in run.failed]
    return run


def _timed(run: TestRun) -> list[str]:
    """Which lines run may depend on a duration that the sources measure.

    Where many tests lead to one, the project times all its work, and cannot spare those tests.
    """
    timed, by_sources = (run.ending["measured"][key] for key in ("timed", "timed_by_sources"))
    are_few = len(by_sources) <= _MAX_SHARE_TIMED_BY_SOURCES * len(run.cases)
    return [*timed, *(by_sources if are_few else ())]


def _coarse(calls: int) -> float:
    """Milliseconds, rounded down to a power of four so that a few calls more change nothing."""
    whole = calls // _CALLS_PER_MS
    return 0 if whole < 4 else 2 * 4 ** ((whole.bit_length() - 1) // 2)


def _reach(measured: Mapping[str, Any], tests: Sequence[str]) -> dict[str, dict[int, int]]:
    reach: dict[str, dict[int, int]] = {}
    for number, test in enumerate(tests):
        for path, lines in measured.get(test, {}).items():
            by_line = reach.setdefault(path, {})
            for line in lines:
                by_line[line] = by_line.get(line, 0) | 1 << number
    return reach


def _why_useless(run: TestRun) -> str:
    if problems := run.unloaded or run.failed:
        message, count = Counter(problems.values()).most_common(1)[0]
        where = next(name for name in problems if problems[name] == message)
        others = f" and {count - 1} more" if count > 1 else ""
        missing = message.startswith("ModuleNotFoundError")
        advice = ". Name the package under `requirements` in a manifest" if missing else ""
        return f"no test passes. {where}{others}: {message}{advice}"
    if run.finished:
        return "every test is skipped" if run.cases else "pytest finds no tests"
    where = f" in {run.last_started}" if run.last_started else ""
    return f"its test run hangs or crashes{where}. {run.stderr.strip()[-400:]}".strip()
