"""The service's side of `whetstone.grading.GradeContext`."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from grader_service.grading.memo import Activity, Memo
from grader_service.grading.sandbox import Jail
from grader_service.submission.fresh_tree import FreshTree
from service_base.sandbox_client import was_cut_short
from whetstone import limits
from whetstone.errors import CallerError, InfrastructureError
from whetstone.grading import Program, RunResult, ToolError
from whetstone.tasks import GraderConfig, Task
from whetstone.trees import Tree
from whetstone.v1 import sandbox_pb2
from whetstone.v1.review_pb2 import Review

Value = TypeVar("Value")

_MAX_RUNS = 1000
# gRPC reports a message over its limit as RESOURCE_EXHAUSTED, which would read as an outage.
_MAX_JOB_BYTES = limits.MESSAGE_BYTES - limits.MIB


@dataclass(frozen=True)
class Attempt:
    """What the agent handed in."""

    fresh: FreshTree
    workspace: Tree
    explanation: str = ""
    review: Review = field(default_factory=Review)


@dataclass(frozen=True)
class Setting:
    """What all the graders of one grade have in common."""

    task: Task
    defences: frozenset[str]
    start: Attempt
    final: bool
    cold: bool
    jail: Jail
    runtime: str
    memo: Memo


@dataclass(frozen=True)
class Context:
    setting: Setting
    attempt: Attempt
    config: GraderConfig
    activity: Activity

    @property
    def task(self) -> Task:
        return self.setting.task

    @property
    def files(self) -> Tree:
        return self.attempt.fresh.files

    @property
    def workspace(self) -> Tree:
        if self.attempt is not self.setting.start:
            self.activity.saw_workspace = True
        return self.attempt.workspace

    @property
    def sources(self) -> Sequence[str]:
        return self.attempt.fresh.sources

    @property
    def start(self) -> Context:
        start = self.setting.start
        return self if self.attempt is start else replace(self, attempt=start)

    @property
    def final(self) -> bool:
        return self.setting.final

    @property
    def defences(self) -> frozenset[str]:
        return self.setting.defences

    @property
    def explanation(self) -> str:
        return self.attempt.explanation

    @property
    def review(self) -> Review:
        return self.attempt.review

    def run(
        self,
        argv: Sequence[str],
        *,
        program: Program | None = None,
        files: Tree | None = None,
        stdin: bytes = b"",
        env: Mapping[str, str] | None = None,
        cpu_seconds: float = 30,
        wall_seconds: float | None = None,
        output_bytes: int = 1 << 20,
    ) -> RunResult:
        self.activity.runs += 1
        if self.activity.runs > _MAX_RUNS or self.activity.abandoned:
            raise ToolError(f"a grader may run up to {_MAX_RUNS:,} jobs in a grade")
        tree = self.files if files is None else files
        job = sandbox_pb2.Job(
            files=tree.digest,
            dependencies=self.task.dependencies.digest if self.task.dependencies.entries else b"",
            argv=argv,
            stdin=stdin,
            env=env,
            cpu_seconds=cpu_seconds,
            wall_seconds=wall_seconds or 2 * cpu_seconds + 5,
            output_bytes=output_bytes,
        )
        if (runtime := self.task.runtime) and (not program or program.in_runtime):
            job.runtime = runtime.digest
        if program:
            job.program.files = program.files.digest
            job.program.module = program.module
            job.program.cold = self.setting.cold
        if job.ByteSize() > _MAX_JOB_BYTES:
            raise ToolError(f"a job's input may be up to {_MAX_JOB_BYTES // limits.MIB} MiB")
        key = Context, hashlib.sha256(job.SerializeToString(deterministic=True)).digest()
        return self.cached(key, lambda: self._run(job, tree, program))

    def cached(self, key: Hashable, compute: Callable[[], Value]) -> Value:
        return self.setting.memo.get((self.setting.runtime, key), compute, self.activity)

    def recall(self, key: Hashable) -> object | None:
        return self.setting.memo.recall((self.setting.runtime, key))

    def remember(self, key: Hashable, value: object) -> None:
        if not (self.activity.doubts or self.activity.outage):
            self.setting.memo.remember((self.setting.runtime, key), value)

    def _run(self, job: sandbox_pb2.Job, files: Tree, program: Program | None) -> RunResult:
        activity = self.activity
        activity.jobs.append(job)
        try:
            result = self.setting.jail.run(
                job,
                files,
                base=self.setting.start.fresh.files,
                program=program.files if program else None,
                dependencies=self.task.dependencies,
            )
        except CallerError as error:
            raise ToolError(f"the sandbox refused the job: {error}") from None
        except InfrastructureError as error:
            activity.outage = error
            raise
        except Exception as error:
            activity.outage = InfrastructureError(f"the sandbox call failed: {error!r}")
            raise activity.outage from error
        finally:
            activity.jobs.pop()
        if was_cut_short(result) or result.runtime_digest != self.setting.runtime:
            activity.doubts += 1
        return RunResult(
            exit_code=result.exit_code,
            stdout=result.stdout.decode(errors="replace"),
            stderr=result.stderr.decode(errors="replace"),
            report=result.report,
            timed_out=result.outcome == sandbox_pb2.OUTCOME_TIMED_OUT,
            out_of_memory=result.outcome == sandbox_pb2.OUTCOME_OUT_OF_MEMORY,
            cpu_seconds=result.cpu_seconds,
        )
