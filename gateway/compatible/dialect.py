"""What the prefixes' dialects share: short task ids, the classic reward, an implied episode."""

from __future__ import annotations

from cachetools import FIFOCache

from gateway.dialect import Dialect, kinds_own
from gateway.plain import Json
from gateway.playing import ResetOptions
from gateway.upstream import Caller
from whetstone.v1.episode_pb2 import (
    EPISODE_STATUS_FINISHED,
    EpisodeHandle,
    EpisodeState,
    StepResult,
)

_REMEMBERED_CALLERS = 100_000


class CompatibleDialect(Dialect):
    """A prefix for the clients of an earlier environment. Its tasks' ids lack their `folder`."""

    folder = ""
    default_task: str | None = None

    def __init__(self) -> None:
        # Each caller's latest episode. It is the only state that a gateway keeps.
        self._latest = FIFOCache[bytes, str](_REMEMBERED_CALLERS)

    @property
    def run(self) -> str:
        return self.prefix.removeprefix("/")

    def full_id(self, task_id: str) -> str:
        return task_id if "/" in task_id else self.folder + task_id

    def short_id(self, task_id: str) -> str:
        return task_id.removeprefix(self.folder)

    def with_defaults(self, options: ResetOptions) -> ResetOptions:
        if options.resumes:
            return options
        picks = options.kind or options.difficulty or options.split or options.curriculum
        task_id = options.task_id or (None if picks else self.default_task)
        defaults = {
            "episode_id": None,
            "task_id": task_id and self.full_id(task_id),
            "kind": options.kind or self.kinds[0],
            "reward_mode": options.reward_mode or "classic",
            "run": self.run if options.run is None else options.run,
        }
        return options.model_copy(update=defaults)

    async def reset(self, caller: Caller, options: ResetOptions) -> EpisodeHandle:
        episode = await super().reset(caller, options)
        self._latest[caller.identity] = episode.state.episode_id
        return episode

    def latest(self, caller: Caller) -> str | None:
        return self._latest.get(caller.identity)

    def observation(self, result: StepResult) -> Json:
        seen = kinds_own(result)
        for key in seen.keys() & {"task_id", "task"}:
            seen[key] = self.short_id(seen[key])
        return seen

    def metadata(self, episode_id: str, result: StepResult) -> Json:
        # Some of these clients reject an observation that has a field of ours.
        return {**super().metadata(episode_id, result), "text": result.text}

    def state(self, state: EpisodeState) -> Json:
        return {
            **super().state(state),
            "task_id": self.short_id(state.task_id),
            "is_submitted": state.status == EPISODE_STATUS_FINISHED,
        }
