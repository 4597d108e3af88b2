"""The first step of an episode, worked out and stored once for all alike resets."""

from __future__ import annotations

import asyncio
import hashlib
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from env_service.kinds.base import Kind, Turn
from env_service.playing.backends import Backends, TaskServices
from env_service.playing.results import TERMINAL, unpaid_result
from env_service.rpc.options import PlayOptions
from env_service.store.episodes import EpisodeStore
from env_service.store.records import Step
from env_service.tasks.library import Library
from service_base.carried_start import report_in
from service_base.shared_results import SharedResults
from whetstone import limits
from whetstone.errors import InfrastructureError, WhetstoneError
from whetstone.tasks import Task
from whetstone.trees import Tree
from whetstone.v1.grader_pb2 import GradeReport

_CACHE_BYTES = 32 * limits.MIB
_STEP_OVERHEAD = 1000
_CHECKED_TASKS = 100_000
# Checks that nobody waits for must not crowd out the grades that somebody does.
_CHECKS_AT_ONCE = 4
_CHECKS_WAITING = 256


@dataclass(frozen=True, kw_only=True)
class _WithCarriedStart(TaskServices):
    report: GradeReport

    async def grade(self, files: Tree, *, final: bool, **said: Any) -> GradeReport:
        if files is self.task.repo and not (final or any(said.values())):
            return self.report
        return await super().grade(files, final=final, **said)


class Starts:
    def __init__(self, store: EpisodeStore, library: Library, backends: Backends) -> None:
        self._store = store
        self._library = library
        self._backends = backends
        self._gradable: SharedResults[None] = SharedResults(_CHECKED_TASKS)
        self._steps: SharedResults[Step] = SharedResults(
            _CACHE_BYTES,
            name="starts",
            weigh=lambda step: _STEP_OVERHEAD + len(step.result) + len(step.state),
        )
        self._disproved: set[bytes] = set()
        """Tasks whose carried start is not what the graders here give."""
        self._checks: set[asyncio.Task[None]] = set()
        self._check_slots = asyncio.Semaphore(_CHECKS_AT_ONCE)

    async def stored_step(self, kind: Kind[Any], task: Task, options: PlayOptions) -> Step:
        key = task.tree.digest, options, task.tree.digest in self._disproved
        era = self._backends.graders.era
        return await self._steps.get(key, lambda: self._start(kind, task, options), era)

    async def _start(self, kind: Kind[Any], task: Task, options: PlayOptions) -> Step:
        services = TaskServices(self._backends, task)
        if (carried := await self._carried(task)) is not None:
            services = _WithCarriedStart(self._backends, task, report=carried)
        else:
            # Better to refuse a reset than to find out at the end of a rollout.
            await self._require_gradable(task)
        turn = Turn(task, services, 0, options.max_steps, options.mode, options.max_text_chars)
        transition = await kind.start(turn)
        files = self._library.keep(transition.position.files)
        state = transition.position.state.model_dump_json()
        result = unpaid_result(turn, transition).SerializeToString(deterministic=True)
        # Named by its content, so that replicas and restarts arrive at the same row.
        named = task.tree.digest + files.digest + state.encode() + b"\0" + result
        step = Step(hashlib.sha256(named).digest(), None, 0, files.digest, 0.0, state, None, result)
        await self._store.save_start(step, task.tree, files)
        if carried is not None:
            check = asyncio.create_task(self._check(task, carried, options.mode))
            self._checks.add(check)
            check.add_done_callback(self._checks.discard)
        return step

    async def _carried(self, task: Task) -> GradeReport | None:
        if task.tree.digest in self._disproved or len(self._checks) >= _CHECKS_WAITING:
            return None
        note = await self._library.start_note(task.id)
        if not note:
            return None
        return report_in(note, task, await self._backends.graders.versions(self._backends.sandbox))

    async def _require_gradable(self, task: Task) -> None:
        async def grade() -> None:
            await TaskServices(self._backends, task).grade(task.repo, final=True)

        await self._gradable.get(task.tree.digest, grade)

    async def _check(self, task: Task, carried: GradeReport, mode: str) -> None:
        """Does what the reset skipped, while the agent thinks. Its later grades need it anyway."""
        services = TaskServices(self._backends, task)
        async with self._check_slots:
            try:
                with suppress(InfrastructureError):
                    if mode != TERMINAL and carried != await services.grade(task.repo, final=False):
                        self._disproved.add(task.tree.digest)
                    await self._require_gradable(task)
            except WhetstoneError:
                self._disproved.add(task.tree.digest)
