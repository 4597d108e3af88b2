"""Grades an episode's stored steps again."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from env_service.kinds.base import Position
from env_service.kinds.registry import Kinds
from env_service.playing.backends import Backends, TaskServices
from env_service.playing.results import paid_result, unpaid_result
from env_service.playing.transitions import kind_named, play, turn_of
from env_service.rpc.messages import step_action
from env_service.store.episodes import EpisodeStore
from env_service.tasks.library import Library
from whetstone.trees import Tree
from whetstone.v1.actions_pb2 import Patch
from whetstone.v1.env_pb2 import ReplayedStep
from whetstone.v1.episode_pb2 import StepResult
from whetstone.v1.sandbox_pb2 import OUTCOME_EXITED, Job, JobResult


@dataclass(frozen=True, kw_only=True)
class _RecordedServices(TaskServices):
    """Whatever would change the files yields those that were stored: commands may not repeat."""

    stored: Tree
    stored_tmp: Tree

    async def run_command(self, job: Job, files: Tree, tmp: Tree) -> tuple[JobResult, Tree, Tree]:
        return JobResult(outcome=OUTCOME_EXITED), self.stored, self.stored_tmp

    async def apply_patches(self, patches: Sequence[Patch], files: Tree) -> tuple[str, Tree]:
        return "", self.stored


@dataclass(frozen=True)
class Replays:
    kinds: Kinds
    store: EpisodeStore
    library: Library
    backends: Backends

    async def replay(self, episode_id: str, *, final_only: bool) -> list[ReplayedStep]:
        episode = await self.store.episode(episode_id)
        kind = kind_named(self.kinds, episode.kind)
        task = await self.library.stored_task(episode.task_digest)
        backends = replace(self.backends, graders=self.backends.graders.afresh())
        log = await self.store.log(episode)
        at: Position[Any] | None = None
        if final_only and len(log) > 1:
            before, log = await self.store.step(log[-2]), log[-1:]
            state = kind.state_type.model_validate_json(before.state)
            files, tmp = await self.library.tree(before.files), await self.library.tree(before.tmp)
            at = Position(files, state, tmp)

        replayed, paid = [], 0.0
        for step_id in log:
            step = await self.store.step(step_id)
            stored, action = StepResult.FromString(step.result), step_action(step)
            files, tmp = await self.library.tree(step.files), await self.library.tree(step.tmp)
            services = _RecordedServices(backends, task, stored=files, stored_tmp=tmp)
            turn = turn_of(episode, task, services, step.number)
            if at is None:
                transition = await kind.start(turn)
                result = unpaid_result(turn, transition)
            else:
                transition = await play(kind, turn, at, action)
                if stored.done and not transition.done:
                    final = await play(kind, turn, transition.position, None)
                    transition = replace(final, classic=transition.classic)
                result, paid = paid_result(turn, transition, paid, used_step=action is not None)
            at = Position(files, transition.position.state, tmp)
            replayed.append(
                ReplayedStep(
                    step=step.number,
                    stored_reward=stored.reward,
                    reward=None if final_only else result.reward,
                    stored_score=stored.score,
                    score=result.score,
                )
            )
        return replayed
