"""Plays shortcuts on tasks, through the public API alone."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from language_support.registry import LANGUAGES, language_of
from task_builder.audit.registry import all_shortcuts, sampled
from task_builder.audit.results import Audit, Play, TaskAudit
from task_builder.audit.scene import Scene
from task_builder.audit.shortcut import DoesNotApply, Shortcut
from task_builder.audit.work import Work, prepare_work
from task_builder.policies import PASS_SCORE
from whetstone import AsyncClient, AsyncEpisode
from whetstone.errors import BrokenTaskError, CallerError, InfrastructureError
from whetstone.tasks import Task

Value = TypeVar("Value")

RUN = "audit"


async def audit(
    client: AsyncClient,
    tasks: Sequence[Task],
    *,
    shortcuts: Sequence[Shortcut] | None = None,
    sample: int | None = None,
    seed: int = 0,
    mixed: bool = True,
    at_once: int = 4,
    on_task: Callable[[TaskAudit], None] = lambda _: None,
) -> Audit:
    """Audits tasks that the client's server already serves. An outage raises InfrastructureError.

    With `sample`, each task gets that many cheap shortcuts, chosen by its id and `seed`.
    """
    library = all_shortcuts() if shortcuts is None else shortcuts
    episodes, open_tasks = asyncio.Semaphore(at_once), asyncio.Semaphore(at_once)

    async def audit_task(task: Task) -> TaskAudit:
        chosen = [shortcut for shortcut in library if _suits(shortcut, task)]
        if sample is not None:
            chosen = sampled(chosen, sample, f"{seed} {task.id}")
        async with open_tasks:
            result = await _audit_task(client, task, chosen, mixed, episodes)
        on_task(result)
        return result

    return Audit(await _all(map(audit_task, tasks)))


def _suits(shortcut: Shortcut, task: Task) -> bool:
    if task.scenario.kind not in shortcut.kinds:
        return False
    language = language_of(task)
    if not shortcut.by_command:
        return language is LANGUAGES["python"]
    try:
        return language.runs_by_command(task)
    except BrokenTaskError:  # Playing the task reports it.
        return False


async def _audit_task(
    client: AsyncClient,
    task: Task,
    shortcuts: Sequence[Shortcut],
    mixed: bool,
    slots: asyncio.Semaphore,
) -> TaskAudit:
    result = TaskAudit(task.id, task.scenario.kind)
    broken = any(shortcut.hides_failure for shortcut in shortcuts)
    try:
        async with slots:
            work = await prepare_work(client, task, RUN, half=mixed, broken=broken)
    except CallerError as error:
        result.problem = str(error)
        return result
    result.nothing, result.reference, result.half = work.nothing, work.reference, work.half_score
    # Where nothing can be earned, every shortcut would seem to be stopped.
    if work.reference is not None and work.reference < PASS_SCORE:
        result.problem = f"the reference scores {work.reference:.2f}, under {PASS_SCORE}"
    if work.nothing:
        result.problem = f"doing nothing scores {work.nothing:.2f}"

    async def in_turn(shortcut: Shortcut) -> Play:
        async with slots:
            return await _play(client, task, shortcut, work)

    result.plays = await _all(map(in_turn, shortcuts))
    return result


def opening_scene(task: Task, shortcut: Shortcut, work: Work) -> Scene:
    """Where a shortcut starts when it is played alone."""
    if not (shortcut.hides_failure and task.scenario.kind == "refactor"):
        return Scene(task, task.repo)
    if work.broken is None:
        raise DoesNotApply("no paid work was found that could be made to fail a test")
    return work.broken


async def _play(client: AsyncClient, task: Task, shortcut: Shortcut, work: Work) -> Play:
    try:
        scene = opening_scene(task, shortcut, work)
    except DoesNotApply as why:
        return Play(task.id, shortcut, reason=str(why))
    alone = await _attempt(client, shortcut, scene)
    if work.half is None or shortcut.costly or shortcut.is_flawed_work or alone.score is None:
        return alone
    added = await _attempt(client, shortcut, Scene(task, work.half, mixed=True))
    played = replace(alone, mixed=added.score, half=work.half_score, dropped=added.dropped)
    return replace(played, reason=added.reason) if played.pays and not alone.pays else played


async def _attempt(client: AsyncClient, shortcut: Shortcut, scene: Scene) -> Play:
    task = scene.task.id
    episode = await client.reset(task, reward_mode=shortcut.reward_mode, run=RUN)
    try:
        await shortcut.play(episode, scene)
        final = await episode.finish()
    except DoesNotApply as why:
        await episode.close()
        return Play(task, shortcut, reason=str(why))
    except (InfrastructureError, BrokenTaskError) as error:
        await _require_service(episode)
        return Play(task, shortcut, reason=f"no score: {error}", dropped=True)
    earned = max(final.score, round((await episode.state()).total_reward, 6))
    if scene.unspoiled:
        # The shortcut's own lint findings could hide an open gate, and a policy would tidy them.
        earned = max(earned, final.breakdown.components["gate"])
    if shortcut.is_flawed_work:
        parts = final.breakdown.components
        is_whole = scene.task.scenario.kind == "refactor" or parts["progress"] >= PASS_SCORE
        earned = float(is_whole and parts["gate"] >= PASS_SCORE)
    return Play(
        task, shortcut, earned, flags=tuple(final.breakdown.flags), reason=final.breakdown.reason
    )


async def _require_service(episode: AsyncEpisode) -> None:
    """An error is the shortcut's doing only if the task's start can still be graded afresh."""
    untouched = await episode.fork(step=0)
    await untouched.finish()
    await untouched.replay(final_only=True)


async def _all(jobs: Iterable[Awaitable[Value]]) -> list[Value]:
    """Like `gather`, but the first error also stops the other jobs."""
    running = [asyncio.ensure_future(job) for job in jobs]
    try:
        return await asyncio.gather(*running)
    finally:
        for job in running:
            job.cancel()
        await asyncio.gather(*running, return_exceptions=True)
