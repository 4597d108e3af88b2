"""SandboxService: checks each call, queues it within a bound, and runs it off the event loop."""

from __future__ import annotations

import asyncio
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

from sandbox_service.checkups import Checkups
from sandbox_service.jail.runners import Equipment
from sandbox_service.jail.sandbox import Files, Sandbox
from sandbox_service.patches import PatchError, apply_patches
from sandbox_service.settings import SandboxSettings
from service_base.access import Access
from service_base.admission import Admission
from service_base.calls import Context, handles_calls
from service_base.content import ContentCache
from service_base.exchange import IncomingCall
from service_base.telemetry import metrics
from service_base.workspace_rules import SIZE_LIMITS, TMP_LIMIT, fits_workspace
from whetstone import limits
from whetstone.errors import InfrastructureError, InvalidRequestError
from whetstone.tasks.runtime import DIGEST_PATTERN
from whetstone.v1 import sandbox_pb2 as pb

_MAX_WALL_SECONDS = 3600
_MAX_OUTPUT_BYTES = 7 * limits.MIB


@handles_calls
class SandboxServicer:
    def __init__(self, sandbox: Sandbox, settings: SandboxSettings, access: Access) -> None:
        self.access = access
        self.checkups = Checkups(sandbox)
        self._sandbox = sandbox
        self._settings = settings
        self._content = ContentCache(settings.content_cache_mb * limits.MIB)
        self._slots = ThreadPoolExecutor(settings.slots, "slot")
        self._admission = Admission("sandbox", settings.slots, settings.queue_length)

    async def Run(self, requests: object, context: Context) -> None:
        incoming = IncomingCall(context, pb.RunResponse, self._content)
        # gRPC turns a refusal that overtakes the caller's first write into an internal error.
        job: pb.Job = await incoming.open()
        with self._admission.admit():
            async with self._sandbox.room.share(job.content_bytes):
                await self._run(incoming, job)

    async def ApplyPatches(self, requests: object, context: Context) -> None:
        incoming = IncomingCall(context, pb.ApplyPatchesResponse, self._content)
        call: pb.PatchSet = await incoming.open()
        try:
            async with self._sandbox.room.share(call.content_bytes):
                [before] = await incoming.trees(call.files)
                after = await asyncio.to_thread(apply_patches, before, call.patches)
        except PatchError as refusal:
            await incoming.reply(pb.PatchResult(files=before.digest, refusal=str(refusal)))
        else:
            self._content.keep(after)
            await incoming.reply(pb.PatchResult(files=after.digest), after.content_since(before))

    async def DescribeSandbox(
        self, request: pb.DescribeSandboxRequest, context: Context
    ) -> pb.DescribeSandboxResponse:
        return pb.DescribeSandboxResponse(
            runtime_digest=self._sandbox.digest,
            tool_versions=self._sandbox.toolbox.versions,
            limits_enforced_by=self._sandbox.limits_enforced_by,
            slots=self._settings.slots,
        )

    async def _run(self, incoming: IncomingCall, job: pb.Job) -> None:
        digests = job.program.files, job.dependencies, job.tmp, job.origin, job.files
        program, dependencies, tmp, origin, files = await incoming.trees(*digests)
        before = Files(files, tmp if job.tmp else None, origin if job.origin else None)
        _check(job, before)
        equipment = Equipment(program, job.program.module, dependencies)
        abandoned = threading.Event()
        try:
            result, after = await asyncio.get_running_loop().run_in_executor(
                self._slots, self._sandbox.run, job, before, equipment, abandoned
            )
        except InfrastructureError:
            metrics.JAIL_RUNS.labels("failed").inc()
            self.checkups.hurry()
            raise
        finally:
            abandoned.set()
        metrics.JAIL_RUNS.labels(pb.Outcome.Name(result.outcome).partition("_")[2].lower()).inc()
        new_in_tmp = self._content.keep(after.tmp).content_since(tmp) if after.tmp else ()
        new = self._content.keep(after.workspace).content_since(files)
        await incoming.reply(result, chain(new, new_in_tmp))


def _check(job: pb.Job, files: Files) -> None:
    module = job.program.module
    if not (job.argv or module):
        raise InvalidRequestError("a job needs a command or a program")
    if module and not all(name.isidentifier() for name in module.split(".")):
        raise InvalidRequestError(f"{module!r} is not a module's name")
    if job.runtime and not re.fullmatch(DIGEST_PATTERN, job.runtime):
        raise InvalidRequestError("a runtime is named by its digest, as sha256: and 64 hex digits")
    if not (0 < job.wall_seconds <= _MAX_WALL_SECONDS and job.cpu_seconds >= 0):
        raise InvalidRequestError(f"a job's time must be above 0 and up to {_MAX_WALL_SECONDS} s")
    if not 0 <= job.output_bytes <= _MAX_OUTPUT_BYTES:
        raise InvalidRequestError(f"output_bytes may be up to {_MAX_OUTPUT_BYTES}")
    if not fits_workspace(files.workspace):
        raise InvalidRequestError(f"a workspace may hold up to {SIZE_LIMITS}")
    if files.tmp and not TMP_LIMIT.admits(files.tmp):
        raise InvalidRequestError(f"/tmp may hold up to {TMP_LIMIT}")
