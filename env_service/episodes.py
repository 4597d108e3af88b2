"""The life of an episode: reset, step, finish, fork, resume and close."""

from __future__ import annotations

import logging
import time
from collections.abc import Sequence

from env_service.kinds.base import Position
from env_service.kinds.registry import Kinds
from env_service.playing import actions
from env_service.playing.allowance import Allowance
from env_service.playing.backends import Backends, TaskServices
from env_service.playing.heads import Head, Heads
from env_service.playing.results import addressed, paid_result
from env_service.playing.starts import Starts
from env_service.playing.transitions import kind_named, play, turn_of
from env_service.rpc import options
from env_service.rpc.messages import episode_state, step_result
from env_service.store.episodes import EpisodeStore, not_found
from env_service.store.records import (
    CLOSED,
    EXPIRED,
    FINISHED,
    OPEN,
    Episode,
    Receipt,
    Request,
    Step,
    new_id,
    now,
)
from env_service.tasks.library import Library
from service_base.calls import CALLER
from service_base.shared_results import SharedResults
from service_base.telemetry import metrics
from whetstone.errors import AccessDeniedError, EpisodeOverError, StaleStepError
from whetstone.tool_sets import action_names, tool_set_of
from whetstone.v1.actions_pb2 import Action
from whetstone.v1.env_pb2 import ResetRequest
from whetstone.v1.episode_pb2 import EpisodeHandle, StepResult

_ENDINGS = {
    FINISHED: "has finished",
    CLOSED: "was closed",
    EXPIRED: "has expired, having been idle too long",
}

_log = logging.getLogger(__name__)


class Episodes:
    def __init__(
        self,
        kinds: Kinds,
        store: EpisodeStore,
        library: Library,
        backends: Backends,
        storage_bytes: int,
    ) -> None:
        self._storage_bytes = storage_bytes
        self._kinds = kinds
        self._store = store
        self._library = library
        self._backends = backends
        self._starts = Starts(store, library, backends)
        self._heads = Heads()
        self._finishing: SharedResults[StepResult] = SharedResults(0, worth_keeping=lambda _: False)

    async def reset(
        self, call: ResetRequest, task_id: str, seed: int, request: Request | None
    ) -> tuple[EpisodeHandle, Sequence[str]]:
        """The first episode of a group, and the ids of all."""
        count, cap = call.count if call.HasField("count") else 1, CALLER.get().max_open_episodes
        options.within("count", count, 1, options.MAX_GROUP_SIZE)
        if cap is not None and count > cap:
            raise AccessDeniedError(f"this token may have only {cap:,} open episodes")
        run = options.name("run", call.run)
        task = await self._library.current_task(task_id)
        kind = kind_named(self._kinds, task.scenario.kind)
        tool_set = tool_set_of(kind.name, call.tool_set)
        chosen = options.play_options(call, task.scenario.max_steps)
        start = await self._starts.stored_step(kind, task, chosen)
        created = now()
        first = Episode(
            id=new_id().hex(),
            run=run,
            task_id=task.id,
            task_digest=task.tree.digest,
            kind=kind.name,
            difficulty=task.scenario.difficulty,
            split=task.scenario.split,
            prompt_version=kind.prompt_version,
            seed=seed,
            mode=chosen.mode,
            max_steps=chosen.max_steps,
            max_text_chars=chosen.max_text_chars,
            tool_set=tool_set,
            head=start.id,
            created=created,
            updated=created,
            owner=CALLER.get().name,
        )
        group = [first, *(first._replace(id=new_id().hex()) for _ in range(count - 1))]
        await self._store.create(group, request, CALLER.get().max_open_episodes)
        for episode in group:
            self._heads.remember(episode, start)
        return self._handle(first, start), [episode.id for episode in group]

    async def permitted(self, episode_id: str) -> Episode:
        """An episode that the caller may touch. Its changing fields may be stale."""
        head = self._heads.guess(options.episode_id(episode_id))
        episode = head.episode if head else await self._store.episode(episode_id)
        if CALLER.get().scope not in (None, episode.owner):
            raise not_found(episode_id)
        return episode

    async def step(
        self, episode_id: str, after_step: int | None, action: Action, request: Request | None
    ) -> StepResult:
        # Heads only move forward, so a guess that the caller confirms is right or cannot commit.
        head = self._heads.guess(episode_id)
        if head is None or head.episode.step_count != after_step:
            head = Head.of(*await self._store.episode_at(episode_id))
            if request and (receipt := await self._store.receipt(request)):
                return await self.recall_result(receipt)
            _require(head.episode, OPEN)
            if after_step not in (None, head.episode.step_count):
                raise StaleStepError(
                    f"the episode has used {head.episode.step_count} steps, not {after_step};"
                    " resume it to catch up"
                )
        action = actions.checked(action, action_names(head.episode.kind, head.episode.tool_set))
        try:
            return await self._advance(head, action, request)
        except StaleStepError:
            _require(await self._store.episode(episode_id), OPEN)
            raise

    async def finish(self, episode_id: str) -> StepResult:
        return await self._finishing.get(episode_id, lambda: self._finish(episode_id))

    async def _finish(self, episode_id: str) -> StepResult:
        while True:
            episode, last = await self._store.episode_at(episode_id)
            if _require(episode, OPEN, FINISHED).status == FINISHED:
                return step_result(last, episode_id)
            try:
                return await self._advance(Head.of(episode, last), None, None)
            except StaleStepError:
                continue  # A step came first, and the grade must cover it.

    async def fork(
        self,
        episode_id: str,
        number: int | None,
        run: str | None,
        tool_set: str,
        request: Request | None,
    ) -> EpisodeHandle:
        parent, step = await self.position(episode_id, number)
        created = now()
        child = _standing_at(parent, step, StepResult.FromString(step.result), created)
        child = child._replace(
            id=new_id().hex(),
            owner=CALLER.get().name,
            run=parent.run if run is None else options.name("run", run),
            tool_set=tool_set_of(parent.kind, tool_set or parent.tool_set),
            parent_id=parent.id,
            parent_step=step.number,
            counted=child.status == OPEN,
            created=created,
        )
        await self._store.create([child], request, CALLER.get().max_open_episodes)
        self._heads.remember(child, step)
        return self._handle(child, step)

    async def resume(self, episode_id: str) -> EpisodeHandle:
        await self._store.touch(episode_id)
        episode, last = await self._store.episode_at(episode_id)
        self._heads.remember(_require(episode, OPEN, FINISHED), last)
        return self._handle(episode, last)

    async def close(self, episode_id: str) -> Episode:
        await self._store.close(episode_id)
        self._heads.forget(episode_id)
        return await self._store.episode(episode_id)

    async def position(self, episode_id: str, number: int | None) -> tuple[Episode, Step]:
        """An episode with the step that a caller names, by default its latest."""
        episode, step = await self._store.episode_at(episode_id, number)
        if number not in (None, step.number):
            options.within("step", number or 0, 0, episode.step_count)
        return episode, step

    async def recall_result(self, receipt: Receipt) -> StepResult:
        assert receipt.step
        return step_result(await self._store.step(receipt.step), receipt.episode_ids[0])

    async def recall_handle(self, receipt: Receipt) -> EpisodeHandle:
        """An episode as it was when a reset or fork made it."""
        assert receipt.step
        episode = await self._store.episode(receipt.episode_ids[0])
        step = await self._store.step(receipt.step)
        result = StepResult.FromString(step.result)
        return self._handle(_standing_at(episode, step, result, episode.created), step)

    async def _advance(
        self, head: Head, action: Action | None, request: Request | None
    ) -> StepResult:
        """Plays and commits a step, or without an action, a finish."""
        episode, used_step, began = head.episode, action is not None, time.perf_counter()
        kind = kind_named(self._kinds, episode.kind)
        task = await self._library.stored_task(episode.task_digest)
        tmp, before = await self._library.tree(head.tmp), await self._library.tree(head.files)
        allowance = Allowance(self._store, self._storage_bytes, head.stored_bytes, before, tmp)
        action = None if action is None else allowance.vetted(action)
        services = TaskServices(self._backends, task, before, allowance)
        turn = turn_of(episode, task, services, episode.step_count + used_step)
        at = Position(before, kind.state_type.model_validate_json(head.state), tmp)
        transition = await play(kind, turn, at, action)

        result, total = paid_result(turn, transition, episode.total_reward, used_step=used_step)
        after = transition.position
        tmp, files = self._library.keep(after.tmp), self._library.keep(after.files)
        state, recorded = after.state.model_dump_json(), result.SerializeToString()
        rows = await allowance.rows(files, tmp)
        step = Step(
            id=new_id(),
            parent=episode.head,
            number=turn.step,
            files=files.digest,
            total_reward=total,
            state=state,
            action=None if action is None else action.SerializeToString(),
            result=recorded,
            tmp=tmp.digest if tmp.entries else None,
            stored_bytes=allowance.used_after(rows, len(state) + len(recorded)),
        )
        episode = _standing_at(episode, step, result, now())
        try:
            await self._store.advance(episode, step, rows, request)
        except BaseException:
            self._heads.forget(episode.id)
            raise
        self._heads.remember(episode, step)
        _observe(episode, action, time.perf_counter() - began)
        return addressed(result, episode.id)

    def _handle(self, episode: Episode, step: Step) -> EpisodeHandle:
        return EpisodeHandle(
            state=episode_state(episode),
            last=step_result(step, episode.id),
            system_prompt=kind_named(self._kinds, episode.kind).system_prompts[episode.tool_set],
        )


def _observe(episode: Episode, action: Action | None, seconds: float) -> None:
    name = action.WhichOneof("action") if action else "finish"
    metrics.ACTION_SECONDS.labels(episode.kind, name).observe(seconds)
    if episode.final_score is not None:
        metrics.EPISODES_FINISHED.labels(episode.kind).inc()
        _log.info(
            "%s scored %.3f at step %d", episode.task_id, episode.final_score, episode.step_count
        )


def _standing_at(episode: Episode, step: Step, result: StepResult, moment: int) -> Episode:
    raised = {} if result.done else dict.fromkeys(result.score.flags, step.number)
    raised |= {flag: first for flag, first in episode.step_flags if first <= step.number}
    return episode._replace(
        head=step.id,
        step_count=step.number,
        total_reward=step.total_reward,
        status=FINISHED if result.done else OPEN,
        final_score=result.score.value if result.done else None,
        flags=sorted(set(result.score.flags)) if result.done else (),
        step_flags=sorted(raised.items()),
        updated=moment,
    )


def _require(episode: Episode, *statuses: str) -> Episode:
    if episode.status not in statuses:
        raise EpisodeOverError(
            f"episode {episode.id} {_ENDINGS[episode.status]}. Reset, or fork it at a step."
        )
    return episode
