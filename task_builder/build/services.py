"""A private sandbox and grader, for threads to call."""

from __future__ import annotations

import asyncio
import os
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Coroutine, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import Any, TypeVar

import grpc

from language_support.commands.runner import Suite
from language_support.commands.running import run_project_tests
from language_support.reports import SuiteRun
from service_base.carried_start import Versions, notes_for
from service_base.channels import open_channel
from service_base.exchange import call_with_trees
from service_base.sandbox_client import SandboxClient
from whetstone.errors import InfrastructureError
from whetstone.tasks import Task
from whetstone.trees import Tree
from whetstone.v1.grader_pb2 import GradeReport, GradeRequest, Submission
from whetstone.v1.grader_pb2_grpc import GraderServiceStub
from whetstone.v1.sandbox_pb2 import Job, JobResult

Value = TypeVar("Value")

_START_SECONDS = 300
_GRADE_SECONDS = 3600
_PAUSES = (0, 1, 3, 10, 30)


class Services:
    """Every call blocks. An outage is retried, then raised: it never rejects a task."""

    def __init__(self, loop: asyncio.AbstractEventLoop, sandbox: str, grader: str) -> None:
        self._loop = loop
        self._closed = threading.Event()

        async def connect() -> None:
            self._channels = open_channel(sandbox), open_channel(grader)
            self._sandbox = SandboxClient(self._channels[0])
            self._grader = GraderServiceStub(self._channels[1])

        self._call(connect)

    def run(
        self,
        job: Job,
        files: Tree,
        *,
        base: Tree | None = None,
        program: Tree | None = None,
        dependencies: Tree | None = None,
    ) -> tuple[JobResult, Tree]:
        """Runs a job in the jail. Returns its result and the files after it."""
        return self._call(
            lambda: self._sandbox.run(
                job, files, base=base, program=program, dependencies=dependencies
            )
        )

    def run_tests(
        self,
        suite: Suite,
        files: Tree,
        paths: Sequence[str],
        *,
        cpu_seconds: float,
        dependencies: Tree | None = None,
    ) -> SuiteRun:
        """Runs a project's tests by its own command, and names them as a grade would."""
        return self._call(
            lambda: run_project_tests(
                self._sandbox,
                suite,
                files,
                paths,
                cpu_seconds=cpu_seconds,
                dependencies=dependencies,
            )
        )

    def grade(self, task: Task, files: Tree, **options: Any) -> GradeReport:
        """`options` are a Submission's fields. The grade is final unless they say otherwise."""
        fields = {"task": task.tree.digest, "files": files.digest, "final": True, **options}
        reply = self._call(
            lambda: call_with_trees(
                self._grader.Grade,
                GradeRequest,
                Submission(**fields),
                [task.tree, files],
                offer=files.content_since(task.repo),
                deadline_seconds=_GRADE_SECONDS,
            )
        )
        report: GradeReport = reply.result
        return report

    def start_notes(self, task: Task, report: GradeReport | None = None) -> dict[str, str]:
        """For the pack of an admitted task. `report` is a step's grade of its start."""
        return notes_for(task, report or self.grade(task, task.repo, final=False), self._versions)

    @cached_property
    def _versions(self) -> Versions:
        return self._call(lambda: Versions.asked_of(self._sandbox, self._grader, ""))

    def close(self) -> None:
        """Calls that are under way in other threads, and any later ones, fail at once."""
        self._closed.set()
        for channel in self._channels:
            asyncio.run_coroutine_threadsafe(channel.close(), self._loop).result()

    def _call(self, call: Callable[[], Coroutine[Any, Any, Value]]) -> Value:
        failure: Exception | None = None
        for pause in _PAUSES:
            if self._closed.wait(pause):
                break
            try:
                return asyncio.run_coroutine_threadsafe(call(), self._loop).result()
            except (InfrastructureError, CancelledError, grpc.aio.UsageError) as error:
                failure = error
        raise InfrastructureError(f"the build's own services failed: {failure}")


@contextmanager
def connected(sandbox_address: str, grader_address: str) -> Iterator[Services]:
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, name="services", daemon=True)
    thread.start()
    services = Services(loop, sandbox_address, grader_address)
    try:
        yield services
    finally:
        services.close()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()


@contextmanager
def private_services(jobs: int) -> Iterator[Services]:
    """They stop when this process does, however it ends."""
    with ExitStack() as stack:
        ports = {name: stack.enter_context(_reserved_port()) for name in ("sandbox", "grader")}
        sandbox, grader = (f"127.0.0.1:{port}" for port in ports.values())
        settings = {"WHETSTONE_SANDBOX_ADDRESS": sandbox, "WHETSTONE_SLOTS": str(max(2 * jobs, 8))}
        started = {name: stack.enter_context(_serve(name, ports[name], settings)) for name in ports}
        for name, process in started.items():
            _wait_until_serving(name, process, ports[name])
        yield stack.enter_context(connected(sandbox, grader))


@contextmanager
def _reserved_port() -> Iterator[int]:
    with socket.socket() as reservation:
        reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reservation.bind(("127.0.0.1", 0))
        yield reservation.getsockname()[1]


@contextmanager
def _serve(name: str, port: int, settings: dict[str, str]) -> Iterator[subprocess.Popen[bytes]]:
    options = ["--private", "--host=127.0.0.1", f"--port={port}"]
    quiet = {"WHETSTONE_LOG_LEVEL": "WARNING", "WHETSTONE_DRAIN_SECONDS": "1"}
    # Leaving the block closes its input, which stops it.
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "whetstone", "serve", name, *options],
        env={**quiet, **os.environ, **settings},
        stdin=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        yield process


def _wait_until_serving(name: str, process: subprocess.Popen[bytes], port: int) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        try:
            socket.create_connection(("127.0.0.1", port), timeout=1).close()
        except OSError:
            time.sleep(0.1)
        else:
            return
    raise InfrastructureError(f"the {name} service did not start. Try `whetstone doctor`.")
