"""The sandbox and the graders, as the task kinds see them."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import grpc

from env_service.playing.allowance import Allowance
from env_service.playing.warm_pytest import WarmPytest
from service_base.carried_start import Versions
from service_base.exchange import call_with_trees
from service_base.sandbox_client import SandboxClient
from service_base.shared_results import SharedResults
from service_base.workspace_rules import workspace_limit
from whetstone import limits
from whetstone.tasks import Task
from whetstone.trees import Tree
from whetstone.v1.actions_pb2 import Patch
from whetstone.v1.grader_pb2 import GradeReport, GradeRequest, Submission
from whetstone.v1.grader_pb2_grpc import GraderServiceStub
from whetstone.v1.review_pb2 import Review
from whetstone.v1.sandbox_pb2 import Job, JobResult

if TYPE_CHECKING:
    from whetstone.v1.grader_pb2_grpc import GraderServiceAsyncStub

_REPORT_CACHE_BYTES = 32 * limits.MIB
_REPORT_OVERHEAD = 2000

# A grade may queue, and then run the tests several times on a busy machine.
_QUEUE_SECONDS = 600
_STRETCH = 10


class Graders:
    """Asks the grader service, and reuses its repeatable reports for up to `cache_seconds`."""

    def __init__(
        self,
        stub: GraderServiceAsyncStub,
        token: str,
        cache_seconds: float,
        *,
        bypass_cache: bool = False,
    ) -> None:
        self._stub = stub
        self._token = token
        self._cache_seconds = cache_seconds
        self._bypass_cache = bypass_cache
        self._versions = SharedResults[Versions](1)
        self._reports: SharedResults[GradeReport] = SharedResults(
            _REPORT_CACHE_BYTES,
            name="" if bypass_cache else "reports",
            weigh=lambda report: _REPORT_OVERHEAD + report.ByteSize(),
            worth_keeping=lambda report: report.repeatable,
        )

    @property
    def era(self) -> int:
        """Nothing from a grade may outlive one: graders may be upgraded at any time."""
        return int(time.monotonic() / self._cache_seconds)

    async def versions(self, sandbox: SandboxClient) -> Versions:
        return await self._versions.get(
            (), lambda: Versions.asked_of(sandbox, self._stub, self._token), self.era
        )

    def afresh(self) -> Graders:
        """Graders that take nothing from earlier grades, here or in the grader service."""
        return Graders(self._stub, self._token, float("inf"), bypass_cache=True)

    async def grade(self, task: Task, files: Tree, submission: Submission) -> GradeReport:
        submission.task, submission.files = task.tree.digest, files.digest
        submission.bypass_cache = self._bypass_cache

        async def ask() -> GradeReport:
            reply = await call_with_trees(
                self._stub.Grade,
                GradeRequest,
                submission,
                [task.tree, files],
                offer=files.content_since(task.repo),
                deadline_seconds=_QUEUE_SECONDS + _STRETCH * task.scenario.test_cpu_seconds,
                token=self._token,
            )
            report: GradeReport = reply.result
            return report

        key = hashlib.sha256(submission.SerializeToString(deterministic=True)).digest()
        return await self._reports.get(key, ask, self.era)


@dataclass(frozen=True)
class Backends:
    sandbox: SandboxClient
    graders: Graders
    warm_pytest: WarmPytest

    @staticmethod
    def over(
        sandbox: grpc.aio.Channel, grader: grpc.aio.Channel, token: str, cache_seconds: float
    ) -> Backends:
        jail = SandboxClient(sandbox, token)
        graders = Graders(GraderServiceStub(grader), token, cache_seconds)
        return Backends(jail, graders, WarmPytest(jail))


@dataclass(frozen=True)
class TaskServices:
    """`Services` for one transition. `known` is a workspace that the sandbox has probably seen."""

    backends: Backends
    task: Task
    known: Tree | None = None
    allowance: Allowance | None = None

    async def grade(
        self, files: Tree, *, final: bool, explanation: str = "", review: Review | None = None
    ) -> GradeReport:
        submission = Submission(final=final, explanation=explanation, review=review)
        return await self.backends.graders.grade(self.task, files, submission)

    async def run(
        self, job: Job, files: Tree, *, origin: Tree | None = None
    ) -> tuple[JobResult, Tree]:
        return await self.backends.sandbox.run(
            job, files, base=self.known, origin=origin, dependencies=self.task.dependencies
        )

    async def run_command(self, job: Job, files: Tree, tmp: Tree) -> tuple[JobResult, Tree, Tree]:
        warm = await self.backends.warm_pytest.run(self.task, job, files, tmp)
        result, after, tmp_after = warm or await self.backends.sandbox.run_with_tmp(
            job, files, tmp, origin=self.task.repo, dependencies=self.task.dependencies
        )
        if self.allowance and (refusal := await self.allowance.refusal(after, tmp_after)):
            result.files_note = refusal
            return result, files, tmp
        return result, after, tmp_after

    async def apply_patches(self, patches: Sequence[Patch], files: Tree) -> tuple[str, Tree]:
        refusal, after = await self.backends.sandbox.apply_patches(patches, files)
        if not (refusal or (limit := workspace_limit(self.task.repo)).admits(after)):
            refusal = f"Nothing was changed. This workspace holds at most {limit}."
        if self.allowance and not refusal:
            refusal = await self.allowance.refusal(after)
        return refusal, files if refusal else after
