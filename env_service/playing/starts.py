"""The first step of an episode, worked out and stored once for all alike resets."""

from __future__ import annotations

import hashlib
from typing import Any

from env_service.kinds.base import Kind, Turn
from env_service.playing.backends import Backends, TaskServices
from env_service.playing.results import unpaid_result
from env_service.rpc.options import PlayOptions
from env_service.store.episodes import EpisodeStore
from env_service.store.records import Step
from env_service.tasks.library import Library
from service_base.shared_results import SharedResults
from whetstone import limits
from whetstone.tasks import Task

_CACHE_BYTES = 32 * limits.MIB
_STEP_OVERHEAD = 1000
_CHECKED_TASKS = 100_000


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

    async def stored_step(self, kind: Kind[Any], task: Task, options: PlayOptions) -> Step:
        key, era = (task.tree.digest, options), self._backends.graders.era
        return await self._steps.get(key, lambda: self._start(kind, task, options), era)

    async def _start(self, kind: Kind[Any], task: Task, options: PlayOptions) -> Step:
        services = TaskServices(self._backends, task)

        async def check() -> None:
            await services.grade(task.repo, final=True)

        # Better to refuse a reset than to find out at the end of a rollout.
        await self._gradable.get(task.tree.digest, check)
        turn = Turn(task, services, 0, options.max_steps, options.mode, options.max_text_chars)
        transition = await kind.start(turn)
        files = self._library.keep(transition.position.files)
        state = transition.position.state.model_dump_json()
        result = unpaid_result(turn, transition).SerializeToString(deterministic=True)
        # Named by its content, so that replicas and restarts arrive at the same row.
        named = task.tree.digest + files.digest + state.encode() + b"\0" + result
        step = Step(hashlib.sha256(named).digest(), None, 0, files.digest, 0.0, state, None, result)
        await self._store.save_start(step, task.tree, files)
        return step
