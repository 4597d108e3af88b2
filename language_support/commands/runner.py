"""What a test runner is to Whetstone: a command to start it, and a way to read its report."""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from language_support.reports import SuiteRun
from whetstone.tasks import Task
from whetstone.tasks.runtime import RuntimeLock
from whetstone.tasks.scenario import Scenario, Tests

KIT = "/tmp/.test-run"
"""The folder in the jail that holds reporters and their report."""
REPORT = f"{KIT}/report"
PATHS = "{tests}"
UNKNOWN_COMMAND = "tests.command: it names no known runner. Give `report`, or name the `runner`"


@dataclass(frozen=True)
class Suite:
    """The keys of a scenario that say how tests run, for callers that have no task yet."""

    language: str = "python"
    runtime: RuntimeLock | None = None
    tests: Tests = field(default_factory=Tests)
    python_path: Sequence[str] = (".",)
    pytest_args: Sequence[str] = ()
    ignored_tests: Sequence[str] = ()

    @staticmethod
    def of(task: Task) -> Suite:
        return Suite.of_scenario(task.scenario, task.runtime)

    @staticmethod
    def of_scenario(scenario: Scenario, runtime: RuntimeLock | None) -> Suite:
        return Suite(
            scenario.language,
            runtime,
            scenario.tests,
            scenario.python_path,
            scenario.pytest_args,
            scenario.ignored_tests,
        )

    @property
    def root(self) -> str:
        """Where a job finds the project."""
        return self.runtime.workdir.rstrip("/") if self.runtime else "/workspace"


@dataclass(frozen=True)
class Launch:
    """A shell command that leaves a report at `REPORT`."""

    command: str
    kit: Mapping[str, str] = field(default_factory=dict)
    """The text of the files that it needs in `KIT`, by name."""


class Runner(Protocol):
    """One project's runner. A test's id is its file, then `::` before each of its names."""

    @property
    def name(self) -> str: ...

    @property
    def usual_command(self) -> str:
        """What someone would type to run the tests."""

    def launch(self, paths: Sequence[str]) -> Launch:
        """Runs at least the tests in these files, folders or ids."""

    def read(self, report: str, log: str) -> SuiteRun:
        """The run has an `ending` only if the runner reached its end."""


def with_arguments(command: str, options: Sequence[str], paths: Sequence[str]) -> str:
    """They go in place of `{tests}`, or else at the end."""
    words = shlex.join([*options, *paths])
    if PATHS in command:
        return command.replace(PATHS, words)
    command = command.rstrip()
    is_npm_script = re.search(r"\bnpm (run|t|test)\b(?!.* --( |$))[^;&|]*$", command)
    return f"{command}{' --' if is_npm_script else ''} {words}"
