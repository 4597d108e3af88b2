"""Runs one job in a runner's next cell, and holds it to its limits."""

from __future__ import annotations

import marshal
import os
import select
import signal
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import NamedTuple

from sandbox_service.inside import linux
from sandbox_service.jail.clock import Clock
from sandbox_service.jail.output import Output
from sandbox_service.jail.runner import Cell, JailError, Runner, memory_file
from sandbox_service.jail.usage import Usage
from sandbox_service.jail.workspace import Workspace
from sandbox_service.jail.workspaces import MUCH_WRITTEN
from whetstone import limits
from whetstone.errors import InfrastructureError
from whetstone.v1.sandbox_pb2 import (
    OUTCOME_EXITED,
    OUTCOME_OUT_OF_MEMORY,
    OUTCOME_TIMED_OUT,
    Job,
    JobResult,
)

_DEFAULT_OUTPUT_BYTES = 8192
_REPORT_BYTES = 16 * limits.MIB
_SAMPLE_SECONDS = 0.05
_KILLED = 128 + signal.SIGKILL

# On a busy machine a job may take this much longer than its limit before it counts as starved.
_STRETCH, _STRETCH_SECONDS = 5, 10


class NotStartedError(JailError):
    """Nothing of the job ran, so another runner may try it."""


class Ending(NamedTuple):
    result: JobResult
    outside_signal: int = 0
    """If there is one, it reached some process of the job, which was then cut short."""


def supervise(
    runner: Runner,
    job: Job,
    workspaces: Sequence[Workspace],
    memory_bytes: int,
    clock: Clock,
    abandoned: threading.Event,
) -> Ending:
    """`workspaces` are the one for the job's files, and perhaps one for /tmp."""
    with ExitStack() as cleanup:
        watch = _Watch(runner, job, workspaces, memory_bytes, clock, abandoned)
        with ExitStack() as handed_over:
            sizes = [job.output_bytes or _DEFAULT_OUTPUT_BYTES] * 2
            sizes += [_REPORT_BYTES] * bool(job.program.module)
            outputs = [Output(size, cleanup, handed_over) for size in sizes]
            inputs = _inputs(job, workspaces, handed_over)
            try:
                cell = runner.start([*inputs, *(output.writer for output in outputs)], cleanup)
            except JailError as error:
                raise NotStartedError(str(error)) from None
        try:
            ending = watch.until_over(cell, outputs)
        except BaseException:
            _kill(cell)
            raise
        # Those files count against the runner's cgroup until they are gone.
        runner.is_spent = bool(runner.cgroup) and watch.written_bytes() > MUCH_WRITTEN
        result = ending.result
        result.stdout, result.stderr, *report = (output.finish() for output in outputs)
        result.report = b"".join(report)
        return ending


def _inputs(job: Job, workspaces: Sequence[Workspace], cleanup: ExitStack) -> list[int]:
    def closing(descriptor: int) -> int:
        cleanup.callback(os.close, descriptor)
        return descriptor

    description = marshal.dumps((list(job.argv), job.workdir, dict(job.env), job.program.cold))
    return [
        *(closing(linux.clone_mount(workspace.path)) for workspace in workspaces),
        closing(memory_file(description)),
        closing(memory_file(job.stdin, sealed=True)),
    ]


def _kill(cell: Cell) -> None:
    with suppress(ProcessLookupError):
        linux.call("syscall", linux.SYS_PIDFD_SEND_SIGNAL, cell.warden, signal.SIGKILL, 0, 0)
    # Process 1 of a namespace ends only after all the others.
    ended = select.poll()
    ended.register(cell.warden, select.POLLIN)
    if not ended.poll(60_000):
        raise JailError("a job's processes did not end when killed")


class _Watch:
    def __init__(
        self,
        runner: Runner,
        job: Job,
        workspaces: Sequence[Workspace],
        memory_bytes: int,
        clock: Clock,
        abandoned: threading.Event,
    ) -> None:
        self._cgroup = runner.cgroup
        self._memory_kills = self._cgroup.memory_kills() if self._cgroup else 0
        self._job = job
        self._workspaces = workspaces
        self._scratch = ["/", "/dev/shm", *([] if len(workspaces) > 1 else ["/tmp"])]
        self._memory_bytes = memory_bytes
        self._clock = clock
        self._abandoned = abandoned

    def until_over(self, cell: Cell, outputs: list[Output]) -> Ending:
        usage, readers = Usage(cell.proc), {output.reader: output for output in outputs}
        poller = select.poll()
        for descriptor in (cell.channel.fileno(), *readers):
            poller.register(descriptor, select.POLLIN)
        began = sampled = self._clock.read()
        while True:
            for descriptor, _ in poller.poll(_SAMPLE_SECONDS * 1000):
                if descriptor not in readers:
                    return self._ending(cell)
                if not readers[descriptor].read():
                    poller.unregister(descriptor)
            if (now := self._clock.read()) - sampled < _SAMPLE_SECONDS:
                continue
            usage.sample(now - sampled)
            sampled = now
            if self._abandoned.is_set():
                raise InfrastructureError("the caller stopped waiting")
            out_of_memory = self._out_of_memory(usage)
            if out_of_memory or self._out_of_time(usage, now - began - usage.held_seconds):
                _kill(cell)
                outcome = OUTCOME_OUT_OF_MEMORY if out_of_memory else OUTCOME_TIMED_OUT
                return Ending(
                    JobResult(outcome=outcome, exit_code=_KILLED, cpu_seconds=usage.cpu_seconds)
                )

    def _ending(self, cell: Cell) -> Ending:
        report = cell.channel.recv(64)
        if self._out_of_memory(None):
            _kill(cell)
            return Ending(JobResult(outcome=OUTCOME_OUT_OF_MEMORY, exit_code=_KILLED))
        if not report:
            raise JailError("the jail was killed from outside")
        code, cpu, outside_signal = report.split()
        result = JobResult(outcome=OUTCOME_EXITED, exit_code=int(code), cpu_seconds=float(cpu))
        return Ending(result, int(outside_signal))

    def _out_of_memory(self, usage: Usage | None) -> bool:
        if self._cgroup:
            return self._cgroup.memory_kills() > self._memory_kills
        if not usage:
            return False
        written = usage.bytes_in(self._scratch) + self.written_bytes()
        return usage.memory_exceeds(self._memory_bytes - written)

    def written_bytes(self) -> int:
        return sum(workspace.written_bytes() for workspace in self._workspaces)

    def _out_of_time(self, usage: Usage, elapsed: float) -> bool:
        wall, cpu = self._job.wall_seconds, self._job.cpu_seconds
        if cpu and usage.cpu_seconds > cpu:
            return True
        if elapsed < wall:
            return False
        if elapsed - usage.waited_seconds >= wall or usage.cpu_seconds >= wall:
            return True
        if elapsed < _STRETCH * wall + _STRETCH_SECONDS:
            return False
        # A job could starve itself with processes too brief to measure; that is its own doing.
        if usage.cpu_seconds + usage.processes_started * _SAMPLE_SECONDS >= (cpu or wall) + 1:
            return True
        raise InfrastructureError("the sandbox is too short of CPU to give this job its time")
