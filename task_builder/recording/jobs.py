"""Runs the jail's programs that find and make calls, on one project."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from language_support.python import calls
from language_support.python.programs import program
from language_support.reports import Outcomes
from task_builder.build.preparation.suite import Suite
from whetstone.tasks.calls import Recording
from whetstone.trees import Tree
from whetstone.v1.sandbox_pb2 import OUTCOME_EXITED, Job, JobResult

_SEARCH_SECONDS = 240


@dataclass(frozen=True)
class Jobs:
    suite: Suite
    drivers: Tree
    test_files: Sequence[str]

    def search(
        self,
        files: Tree,
        request: Mapping[str, object],
        module: str = "recording.entry",
        *,
        otherwise: bool = False,
    ) -> Any:
        """What the program found, or None if it did not finish. `otherwise` is as in `replay`."""
        common = {
            "files": self.test_files,
            "args": self.suite.pytest_args,
            "python_path": self.suite.python_path,
            "bytecode": calls.BYTECODE_FILE if self.suite.bytecode else "",
        }
        job = Job(stdin=json.dumps(common | dict(request)).encode(), cpu_seconds=_SEARCH_SECONDS)
        result = self._run(module, job, files, otherwise)
        is_whole = result.outcome == OUTCOME_EXITED and result.exit_code == 0
        return json.loads(result.report) if is_whole else None

    def replay(
        self, files: Tree, recordings: Sequence[Recording], *, otherwise: bool = False
    ) -> Outcomes:
        """`otherwise` makes the calls backwards, in a new process with another hash seed."""
        suite = self.suite
        request = calls.request(
            recordings,
            self.test_files,
            suite.python_path,
            suite.pytest_args,
            has_bytecode=bool(suite.bytecode),
            backwards=otherwise,
        )
        job = Job(stdin=request, cpu_seconds=calls.cpu_seconds(recordings))
        return calls.read_outcomes(self._run("calls.entry", job, files, otherwise).report)

    def _run(self, module: str, job: Job, files: Tree, otherwise: bool) -> JobResult:
        if otherwise:
            job.program.cold = True
            job.env["PYTHONHASHSEED"] = "1"
        suite, chosen = self.suite, program(module)
        job.argv.append("calls")
        job.runtime = suite.runtime_digest
        job.program.module = chosen.module
        job.wall_seconds = min(2 * job.cpu_seconds, 600)
        result, _ = suite.services.run(
            job,
            files.overlaid(self.drivers).overlaid(suite.bytecode_file),
            base=suite.files.overlaid(suite.bytecode_file),
            program=chosen.files,
            dependencies=suite.dependencies,
        )
        return result
