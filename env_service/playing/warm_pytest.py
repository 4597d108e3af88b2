"""Runs the agent's `pytest` in a warm interpreter, with the bytecode of the task's start."""

from __future__ import annotations

from language_support.python import shell
from language_support.python.runners import runs_warm
from service_base.sandbox_client import SandboxClient, was_cut_short
from service_base.shared_results import SharedResults
from whetstone import limits
from whetstone.tasks import Task
from whetstone.trees import EMPTY, Tree
from whetstone.v1.sandbox_pb2 import Job, JobResult

_BYTECODE_BYTES = 128 * limits.MIB
_GATHERING_SECONDS = 60


class WarmPytest:
    def __init__(self, sandbox: SandboxClient) -> None:
        self._sandbox = sandbox
        self._bytecode = SharedResults[bytes](
            _BYTECODE_BYTES, name="bytecode", weigh=lambda data: len(data) + 1000
        )

    async def run(
        self, task: Task, job: Job, files: Tree, tmp: Tree
    ) -> tuple[JobResult, Tree, Tree] | None:
        """What the shell's `job` would give, or None if it must be run as it is."""
        is_plain = job.argv[:-1] == ["bash", "-c"] and task.scenario.language == "python"
        arguments = shell.arguments_to_run(job.argv[-1]) if is_plain else None
        if not (arguments and runs_warm(task)):
            return None
        warm = _with_program(job, arguments)
        warm.stdin = await self._bytecode.get(task.tree.digest, lambda: self._gather(task, job))
        outcome = await self._run(task, warm, files, tmp)
        return None if shell.may_differ(outcome[0]) else outcome

    async def _gather(self, task: Task, like: Job) -> bytes:
        """Nothing of any agent's has a part in it, so every episode of the task may share it."""
        scenario = task.scenario
        tests = {test.partition("::")[0] for test in scenario.step_tests or scenario.test_paths}
        present = sorted(path for path in tests if path == "." or task.repo.get(path))
        job = Job(env=like.env, runtime=like.runtime, wall_seconds=_GATHERING_SECONDS)
        job = _with_program(job, shell.arguments_to_gather(present))
        result, _, _ = await self._run(task, job, task.repo, EMPTY)
        return b"" if was_cut_short(result) or result.exit_code else result.report

    async def _run(
        self, task: Task, job: Job, files: Tree, tmp: Tree
    ) -> tuple[JobResult, Tree, Tree]:
        return await self._sandbox.run_with_tmp(
            job,
            files,
            tmp,
            origin=task.repo,
            program=shell.program().files,
            dependencies=task.dependencies,
        )


def _with_program(job: Job, arguments: list[str]) -> Job:
    changed = Job()
    changed.CopyFrom(job)
    changed.argv[:], changed.program.module = arguments, shell.program().module
    return changed
