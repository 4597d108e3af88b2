"""The sandbox service, in terms of trees."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import grpc

from service_base.calls import outgoing_metadata
from service_base.channels import inner_error
from service_base.exchange import Reply, call_with_trees
from service_base.workspace_rules import bytes_in_a_service, job_bytes
from whetstone.trees import Content, Tree
from whetstone.v1 import sandbox_pb2
from whetstone.v1.actions_pb2 import Patch
from whetstone.v1.sandbox_pb2_grpc import SandboxServiceStub

# A job may wait in the queue, and then take several times its limit on a busy machine.
_QUEUE_SECONDS = 300
_STRETCH = 5

# What `timeout` exits with. A job says by it that some part of its work ran out of time.
TIMEOUT_STATUS = 124


def was_cut_short(result: sandbox_pb2.JobResult) -> bool:
    """Whether the job, or by its own word some part of it, met a limit or died of a signal."""
    return (
        result.outcome != sandbox_pb2.OUTCOME_EXITED
        or result.exit_code == TIMEOUT_STATUS
        or result.exit_code > 128
    )


class SandboxClient:
    def __init__(self, channel: grpc.aio.Channel, token: str = "") -> None:
        self._token = token
        self._stub = SandboxServiceStub(channel)

    async def run(
        self,
        job: sandbox_pb2.Job,
        files: Tree,
        *,
        base: Tree | None = None,
        origin: Tree | None = None,
        program: Tree | None = None,
        dependencies: Tree | None = None,
    ) -> tuple[sandbox_pb2.JobResult, Tree]:
        """Fills in the job's digests and runs it. Returns its result and the files after it.

        `base` is a tree like `files` that the sandbox has probably seen.
        """
        offer = files.content_since(base) if base else ()
        reply = await self._run(
            job, files, offer, origin=origin, program=program, dependencies=dependencies
        )
        return reply.result, reply.tree(reply.result.files or files.digest)

    async def run_with_tmp(
        self, job: sandbox_pb2.Job, files: Tree, tmp: Tree, **trees: Tree | None
    ) -> tuple[sandbox_pb2.JobResult, Tree, Tree]:
        """As `run`, with `tmp` at /tmp. Returns the files there too."""
        reply = await self._run(job, files, (), tmp=tmp, **trees)
        result: sandbox_pb2.JobResult = reply.result
        return (
            result,
            reply.tree(result.files or files.digest),
            reply.tree(result.tmp or tmp.digest),
        )

    async def apply_patches(self, patches: Sequence[Patch], files: Tree) -> tuple[str, Tree]:
        """Returns why the edits were refused (or nothing), and the files after them."""
        reply = await call_with_trees(
            self._stub.ApplyPatches,
            sandbox_pb2.ApplyPatchesRequest,
            sandbox_pb2.PatchSet(
                files=files.digest, patches=patches, content_bytes=bytes_in_a_service(files)
            ),
            [files],
            deadline_seconds=_QUEUE_SECONDS,
            token=self._token,
        )
        return reply.result.refusal, reply.tree(reply.result.files)

    async def describe(self) -> sandbox_pb2.DescribeSandboxResponse:
        try:
            request = sandbox_pb2.DescribeSandboxRequest()
            return await self._stub.DescribeSandbox(
                request, timeout=30, metadata=outgoing_metadata(self._token)
            )
        except grpc.RpcError as error:
            raise inner_error(error) from None

    async def _run(
        self,
        job: sandbox_pb2.Job,
        files: Tree,
        offer: Iterable[Content],
        *,
        tmp: Tree | None = None,
        origin: Tree | None = None,
        program: Tree | None = None,
        dependencies: Tree | None = None,
    ) -> Reply:
        job.files = files.digest
        if tmp:
            job.tmp = tmp.digest
        if origin:
            job.origin = origin.digest
        if program:
            job.program.files = program.digest
        if dependencies and dependencies.entries:
            job.dependencies = dependencies.digest
        shown = [tree for tree in (files, tmp, program, dependencies) if tree]
        job.content_bytes = job_bytes(shown, (origin or files) if job.keep_changes else None)
        return await call_with_trees(
            self._stub.Run,
            sandbox_pb2.RunRequest,
            job,
            [*shown, origin or files],
            offer=offer,
            deadline_seconds=_QUEUE_SECONDS + _STRETCH * job.wall_seconds,
            token=self._token,
        )
