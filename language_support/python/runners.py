"""Which runner a Python project's tests need, and how each is started."""

from __future__ import annotations

import functools
import json
import posixpath
import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from language_support.commands.records import outcome_of, read_records
from language_support.commands.runner import (
    KIT,
    REPORT,
    UNKNOWN_COMMAND,
    Launch,
    Runner,
    Suite,
    with_arguments,
)
from language_support.python.warmth import why_not_warm
from language_support.reports import SuiteRun, file_of
from whetstone.grading import ToolError
from whetstone.tasks import Task
from whetstone.trees import Tree

_NAMED_IN_A_COMMAND = {
    "pytest": r"\bpy\.?test\b",
    "django": r"\bruntests\.py\b",
    "unittest": r"\bunittest\b|\bmanage\.py test\b",
}
_PYTHON = '"$(command -v python || command -v python3)"'
_BROKEN_CONFTEST = re.compile(r"while loading conftest '(.+?)'\.|could not load (\S+conftest\.py)")


def runs_warm(task: Task) -> bool:
    """Whether the task's tests can run in the warm pytest process, and not by command."""
    tests = task.scenario.tests
    if tests.command or tests.build or _runner_name(Suite.of(task), task.repo) != "pytest":
        return False
    recipe, lock = task.scenario.runtime, task.runtime
    return not (recipe and lock and why_not_warm(recipe, lock))


def runner(suite: Suite, files: Tree) -> Runner:
    name = _runner_name(suite, files)
    if name == "pytest":
        return _Pytest(suite)
    if name in ("unittest", "django"):
        return _Unittest(suite, files, name)
    if not name:
        raise ToolError(UNKNOWN_COMMAND)
    raise ToolError(f"tests.runner: {name} does not run Python's tests")


def _runner_name(suite: Suite, files: Tree) -> str:
    if suite.tests.runner:
        return suite.tests.runner
    for name, pattern in _NAMED_IN_A_COMMAND.items():
        if re.search(pattern, suite.tests.command):
            return name
    if suite.tests.command:
        return ""
    if files.get("django/__init__.py") and files.get("tests/runtests.py"):
        return "django"
    versions = suite.runtime.versions if suite.runtime else {}
    return "unittest" if "python" in versions and "pytest" not in versions else "pytest"


@functools.cache
def _reporter(name: str) -> str:
    return (Path(__file__).parent / "inside/reporters" / name).read_text(encoding="utf-8")


def _exports(**variables: str) -> str:
    settings = " ".join(f"{name}={shlex.quote(value)}" for name, value in variables.items())
    return f'export PYTHONPATH="{KIT}:$PYTHONPATH" WHETSTONE_REPORT={REPORT} {settings}\n'


@dataclass(frozen=True)
class _Pytest:
    suite: Suite
    name = "pytest"

    @property
    def usual_command(self) -> str:
        return self.suite.tests.command or shlex.join(["pytest", *self.suite.pytest_args])

    def launch(self, paths: Sequence[str]) -> Launch:
        command = self.suite.tests.command or f"{_PYTHON} -m pytest"
        # With no paths, pytest follows the project's `testpaths`.
        paths = [] if list(paths) == ["."] else paths
        return Launch(
            _exports(PYTEST_PLUGINS="whetstone_report", WHETSTONE_ROOT=self.suite.root)
            + "export PYTEST_XDIST_AUTO_NUM_WORKERS=2\n"
            + with_arguments(command, self.suite.pytest_args, paths),
            {
                "whetstone_report.py": _reporter("for_pytest.py"),
                "ignored.json": json.dumps(list(self.suite.ignored_tests)),
            },
        )

    def read(self, report: str, log: str) -> SuiteRun:
        run = read_records(report)
        if not report and (found := _BROKEN_CONFTEST.search(log)):
            path = (found[1] or found[2]).removeprefix(f"{self.suite.root}/")
            run.unloaded[path] = outcome_of("failed", log.strip().rpartition("\n")[2])
        return run


@dataclass(frozen=True)
class _Unittest:
    """Also Django's runners, which are built on it."""

    suite: Suite
    files: Tree
    name: str

    @property
    def usual_command(self) -> str:
        if self.name == "django":
            return self.suite.tests.command or "python tests/runtests.py --parallel 1 APP"
        return self.suite.tests.command or f"python -m unittest{self._discovery()}"

    def _discovery(self) -> str:
        """Left to itself, unittest looks for tests only in packages."""
        paths = {path for path, _ in self.files.files()}
        tests = (path for path in paths if re.search(r"(^|/)test\w*\.py$", path))
        nearest = min(tests, key=lambda path: (path.count("/"), path), default="")
        folders = [str(folder) for folder in PurePosixPath(nearest).parents[:-1]]
        if all(f"{folder}/__init__.py" in paths for folder in folders):
            return ""
        return f" discover -s {shlex.quote(folders[0])}"

    def launch(self, paths: Sequence[str]) -> Launch:
        command, files = self.suite.tests.command, list(dict.fromkeys(map(file_of, paths)))
        if self.name == "django":
            command = command or f"{_PYTHON} tests/runtests.py --noinput --parallel 1"
            labels = [self._django_label(path) for path in files]
            arguments = list(dict.fromkeys(labels)) if all(labels) else []
        elif command and "{tests}" not in command:
            arguments = []  # It may end in `discover`, which takes no list of paths.
        else:
            command, arguments = command or f"{_PYTHON} {KIT}/discover.py", files
        return Launch(
            _exports(WHETSTONE_ROOT=self.suite.root) + with_arguments(command, (), arguments),
            {
                "sitecustomize.py": _reporter("for_unittest.py"),
                "discover.py": _reporter("discover.py"),
            },
        )

    def _django_label(self, path: str) -> str:
        """Empty for the whole suite. A file that holds no tests stands for its app."""
        inside = path.removeprefix("tests/") if path.startswith("tests/") else ""
        is_file = self.files.read(path) is not None
        if is_file and not re.fullmatch(r"test\w*\.py", posixpath.basename(path)):
            return inside.partition("/")[0].removesuffix(".py")
        return inside.removesuffix(".py").replace("/", ".")

    def read(self, report: str, log: str) -> SuiteRun:
        return read_records(report)
