"""The sandbox service as a grader's thread uses it."""

from __future__ import annotations

import asyncio
import time

from service_base.sandbox_client import SandboxClient
from whetstone.trees import Tree
from whetstone.v1.sandbox_pb2 import Job, JobResult

_RUNTIME_TRUSTED_SECONDS = 5


class Jail:
    """Make it on the event loop."""

    def __init__(self, sandbox: SandboxClient) -> None:
        self._sandbox = sandbox
        self._loop = asyncio.get_running_loop()
        self._runtime = ""
        self._trusted_until = 0.0

    async def runtime(self) -> str:
        """The runtime's digest, which may change when the sandbox restarts."""
        if time.monotonic() >= self._trusted_until:
            self._note((await self._sandbox.describe()).runtime_digest)
        return self._runtime

    def run(
        self, job: Job, files: Tree, *, base: Tree, program: Tree | None, dependencies: Tree
    ) -> JobResult:
        """Blocks, so call it from any thread but the loop's."""
        call = self._sandbox.run(job, files, base=base, program=program, dependencies=dependencies)
        result, _ = asyncio.run_coroutine_threadsafe(call, self._loop).result()
        self._note(result.runtime_digest)
        return result

    def _note(self, runtime: str) -> None:
        self._runtime = runtime
        self._trusted_until = time.monotonic() + _RUNTIME_TRUSTED_SECONDS
