"""Runs a project's tests in the jail, for a grader or for a builder."""

from __future__ import annotations

import functools
import hashlib
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from language_support.commands.junit import JUnit
from language_support.commands.runner import KIT, REPORT, Runner, Suite
from language_support.language import TestRequest
from language_support.registry import LANGUAGES
from language_support.reports import SuiteRun, file_of, holders_of, lies_in
from whetstone import limits
from whetstone.grading import GradeContext, RunResult
from whetstone.trees import Tree, encode_path
from whetstone.v1 import sandbox_pb2

_SHELL = ("bash", "-s")
_REPORT_BYTES = 7 * limits.MIB
_LOG_BYTES = 3000
_FIRST_SIGNAL_CODE = 129
_BUILT = "built\n"


class Sandbox(Protocol):
    """A `SandboxClient`."""

    async def run(
        self,
        job: sandbox_pb2.Job,
        files: Tree,
        *,
        base: Tree | None = None,
        dependencies: Tree | None = None,
    ) -> tuple[sandbox_pb2.JobResult, Tree]: ...


def runner_of(suite: Suite, files: Tree) -> Runner:
    """Raises ToolError if the project's runner cannot be told."""
    language = LANGUAGES[suite.language]
    if not suite.tests.report:
        return language.runner(suite, files)

    def names_in_tests() -> dict[str, set[str]]:
        return {
            path: language.defined_names(entry.node.data)
            for path, entry in files.files()
            if language.is_code(path) and language.is_test(path)
        }

    return JUnit(suite, files, names_in_tests)


async def run_project_tests(
    sandbox: Sandbox,
    suite: Suite,
    files: Tree,
    paths: Sequence[str] = (".",),
    *,
    cpu_seconds: float = 60,
    base: Tree | None = None,
    dependencies: Tree | None = None,
) -> SuiteRun:
    """Runs the tests in these files, folders or ids once, and names them as a grade would.

    `tests` has each one's outcome, and `unloaded` the files that could not be loaded. If the
    runner did not reach its end, `stopped` says why and `stderr` has the last that it printed.
    `base` is a tree like `files` that the sandbox has seen.
    """
    plan = _Plan(suite, files, paths, runner_of(suite, files))
    job = sandbox_pb2.Job(
        argv=_SHELL,
        stdin=plan.script(),
        cpu_seconds=cpu_seconds,
        wall_seconds=2 * cpu_seconds + 5,
        output_bytes=_REPORT_BYTES,
        runtime=suite.runtime.digest if suite.runtime else "",
    )
    result, _ = await sandbox.run(job, files, base=base, dependencies=dependencies)
    return plan.read(
        RunResult(
            result.exit_code,
            result.stdout.decode(errors="replace"),
            result.stderr.decode(errors="replace"),
            b"",
            result.outcome == sandbox_pb2.OUTCOME_TIMED_OUT,
            result.outcome == sandbox_pb2.OUTCOME_OUT_OF_MEMORY,
            result.cpu_seconds,
        )
    )


def script_for_tests(suite: Suite, files: Tree, paths: Sequence[str]) -> bytes:
    """What `run_project_tests` gives to bash. It prints a line, and then the runner's report."""
    return _Plan(suite, files, paths, runner_of(suite, files)).script()


def run_for_grade(context: GradeContext, request: TestRequest, files: Tree) -> SuiteRun:
    suite = Suite.of(context.task)
    plan = _Plan(suite, files, request.tests, runner_of(suite, files))
    result = context.run(
        _SHELL,
        files=files,
        stdin=f"# {request.nonce}\n".encode() + plan.script(),
        cpu_seconds=request.cpu_seconds,
        output_bytes=_REPORT_BYTES,
    )
    run = plan.read(result)
    # Tests inside the sources are the agent's to rewrite, so they prove nothing.
    sources = set(context.sources)
    run.tests = {test: seen for test, seen in run.tests.items() if file_of(test) not in sources}
    return run


@dataclass(frozen=True)
class _Plan:
    suite: Suite
    files: Tree
    paths: Sequence[str]
    runner: Runner

    def script(self) -> bytes:
        """It prints a line once the build has worked, and then only the report."""
        launch = self.runner.launch(self.paths)
        roots = [f"{self.suite.root}/{path}".removesuffix("/.") for path in self.suite.python_path]
        import_path = shlex.quote(":".join([*roots, "/dependencies"]))
        build = shlex.quote(self.suite.tests.build or ":")
        lines = [
            f"mkdir -p {KIT}",
            *(_written(f"{KIT}/{name}", text) for name, text in launch.kit.items()),
            _written(f"{KIT}/run", launch.command),
            f'export PYTHONPATH={import_path}"${{PYTHONPATH:+:$PYTHONPATH}}" NO_COLOR=1',
            f'PATH="$PATH":{shlex.quote(self.suite.root)}/node_modules/.bin',
            f"bash -c {build} < /dev/null > {KIT}/log 2>&1 && printf {shlex.quote(_BUILT)}"
            f" && bash {KIT}/run < /dev/null > {KIT}/log 2>&1",
            "status=$?",
            f"tail -c {_LOG_BYTES} {KIT}/log >&2",
            f"head -c {_REPORT_BYTES - len(_BUILT)} {REPORT} 2> /dev/null",
            'exit "$status"',
        ]
        return encode_path("\n".join(lines) + "\n")

    def read(self, result: RunResult) -> SuiteRun:
        run = self.runner.read(result.stdout.removeprefix(_BUILT), result.stderr)
        run.stderr = run.stderr or result.stderr
        if why := run.stopped or _why_stopped(run, result):
            run.ending, run.stopped = None, why
            run.exited_early = why == "ended early" and not result.exit_code and not run.forged
        run.tests = {test: seen for test, seen in run.tests.items() if self._is_wanted(test)}
        run.unloaded = {
            name: seen
            for name, seen in run.unloaded.items()
            if not run.ending or self._is_wanted(name) or any(lies_in(p, name) for p in self.paths)
        }
        return run

    def _is_wanted(self, test: str) -> bool:
        """A runner may run more than it was asked for, and may not say where a test is."""
        holders = holders_of(test)
        is_asked_for = holders & self._asked_for or not self.files.get(file_of(test))
        return bool(is_asked_for) and not holders & self._ignored

    @functools.cached_property
    def _asked_for(self) -> set[str]:
        return set(self.paths)

    @functools.cached_property
    def _ignored(self) -> set[str]:
        return set(self.suite.ignored_tests)


def _why_stopped(run: SuiteRun, result: RunResult) -> str:
    if result.timed_out:
        return "ran out of time"
    if result.out_of_memory:
        return "ran out of memory"
    if not result.stdout.startswith(_BUILT):
        return "failed in its build step"
    if len(result.stdout.encode()) >= _REPORT_BYTES:
        return f"wrote a report of over {_REPORT_BYTES // limits.MIB} MiB"
    if run.ending:
        return ""
    if result.exit_code >= _FIRST_SIGNAL_CODE:
        return "crashed"
    return "could not start" if result.exit_code and not run.tests else "ended early"


def _written(path: str, text: str) -> str:
    mark = hashlib.sha256(encode_path(text)).hexdigest()
    return f"cat > {path} <<'{mark}'\n{text}\n{mark}"
