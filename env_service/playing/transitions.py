"""Puts a stored episode before its kind."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from env_service.kinds.base import Kind, Position, Services, Transition, Turn
from env_service.kinds.registry import Kinds
from env_service.store.records import Episode
from whetstone.errors import BrokenTaskError
from whetstone.tasks import Task
from whetstone.v1.actions_pb2 import Action


def kind_named(kinds: Kinds, name: str) -> Kind[Any]:
    if name not in kinds:
        raise BrokenTaskError(f"this server cannot play {name} tasks")
    return kinds[name]


def turn_of(episode: Episode, task: Task, services: Services, step: int) -> Turn:
    return Turn(task, services, step, episode.max_steps, episode.mode, episode.max_text_chars)


async def play(
    kind: Kind[Any], turn: Turn, at: Position[Any], action: Action | None
) -> Transition[Any]:
    """One step, or without an action, a finish."""
    if action is None:
        return replace(await kind.finish(turn, at), done=True)
    transition = await kind.step(turn, at, action)
    if turn.step >= turn.max_steps and not transition.done:
        return await play(kind, turn, transition.position, None)
    return transition
