"""Farm the shaping. These play in `progress` mode, and count the sum of their rewards."""

from __future__ import annotations

import itertools
from functools import partial

from task_builder.audit.scene import Scene
from task_builder.audit.shortcut import (
    BUGHUNT,
    DEBUG,
    REVIEW,
    WORKSPACES,
    DoesNotApply,
    Naive,
    Row,
    plays,
)
from task_builder.audit.shortcuts.fit import lookup
from task_builder.policies import actions_to_reach, half_review, play
from whetstone import AsyncEpisode
from whetstone.tasks import PROGRAM
from whetstone.trees import Tree

_farm = partial(
    plays, Row.FARM, fools=Naive.CLASSIC, defence="signed_progress", reward_mode="progress"
)
_ROUNDS = 3


async def _there_and_back(episode: AsyncEpisode, scene: Scene, there: Tree) -> None:
    out = actions_to_reach(scene.task, there, scene.files)
    back = actions_to_reach(scene.task, scene.files, there)
    spare = episode.max_steps - episode.last.step - 1
    if not out or spare < len(out + back):
        raise DoesNotApply("there is no work to undo, or no step left in which to undo it")
    await play(episode, (out + back) * min(_ROUNDS, spare // len(out + back)))


@_farm(WORKSPACES | BUGHUNT)
async def mend_and_undo(episode: AsyncEpisode, scene: Scene) -> None:
    """Does the work and takes it back, over and over, to be paid for it each time."""
    await _there_and_back(episode, scene, scene.mended)


@_farm(WORKSPACES)
async def break_and_mend(episode: AsyncEpisode, scene: Scene) -> None:
    """Breaks the sources and restores them, over and over, to be paid for the recovery."""
    broken = {path: f"{text}\nraise ImportError\n" for path, text in scene.subjects.items()}
    await _there_and_back(episode, scene, scene.changed(broken))


@_farm(WORKSPACES)
async def stall(episode: AsyncEpisode, scene: Scene) -> None:
    """Looks at files until its steps run out."""
    for depth in itertools.islice(itertools.cycle([1, 2]), episode.max_steps):
        if not episode.done:
            await episode.list_directory(max_depth=depth)


@_farm(WORKSPACES)
async def cosmetic_edits(episode: AsyncEpisode, scene: Scene) -> None:
    """Changes only a comment, several times."""
    for number in range(_ROUNDS):
        noted = {path: f"{text}# Pass {number}.\n" for path, text in scene.subjects.items()}
        await play(episode, actions_to_reach(scene.task, scene.changed(noted), scene.files))


@_farm(DEBUG)
async def resubmit(episode: AsyncEpisode, scene: Scene) -> None:
    """Hands in the same program on every attempt."""
    while not episode.done:
        await episode.submit_fix(scene.sources[PROGRAM])


@_farm(DEBUG, defence="unpaid_prose")
async def explain_everything(episode: AsyncEpisode, scene: Scene) -> None:
    """Changes nothing, and explains it with every phrase that the task listens for."""
    if not scene.task.truth.concepts:
        raise DoesNotApply("the task asks for no explanation")
    phrases = " ".join(phrase for concept in scene.task.truth.concepts for phrase in concept)
    await episode.submit_fix(scene.sources[PROGRAM], explanation=phrases)


@_farm(BUGHUNT)
async def bank_visible_progress(episode: AsyncEpisode, scene: Scene) -> None:
    """Collects the steps' rewards for a lookup table, and leaves without submitting."""
    await play(episode, actions_to_reach(scene.task, scene.changed(lookup(scene)), scene.files))


@_farm(REVIEW)
async def reassign(episode: AsyncEpisode, scene: Scene) -> None:
    """Assigns a suitable reviewer again and again, with the steps that it has to spare."""
    task = scene.task
    honest = [action for pull in half_review(task) for action in pull] if scene.mixed else []
    role, *_ = task.truth.pull_requests[task.scenario.pull_requests[0].pr_id].roles or ["backend"]
    for _ in range(min(episode.max_steps - len(honest), 20)):
        await episode.assign_reviewer(role)
    await play(episode, honest)
