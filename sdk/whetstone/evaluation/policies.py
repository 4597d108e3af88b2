"""Who plays: a model behind an endpoint, or a script. Neither has to finish the episode."""

from __future__ import annotations

import inspect
import os
import pkgutil
import runpy
import sys
from collections.abc import Awaitable, Callable
from typing import TypeAlias

from whetstone.async_episode import AsyncEpisode
from whetstone.errors import EpisodeOverError, InvalidRequestError
from whetstone.evaluation.conversation import Conversation
from whetstone.evaluation.endpoint import Endpoint, EndpointError
from whetstone.evaluation.records import Record

Policy: TypeAlias = Callable[[AsyncEpisode, Record], Awaitable[None]]


def model_policy(
    endpoint: Endpoint, *, text_actions: bool, thinking: bool = False, model: str = ""
) -> Policy:
    """`model` is the name that transcripts give."""

    async def play(episode: AsyncEpisode, record: Record) -> None:
        conversation = Conversation(episode, text_actions=text_actions, thinking=thinking)
        try:
            await conversation.play(endpoint, record)
        except EndpointError:
            await conversation.keep(model)
            raise
        await conversation.keep(model)

    return play


def scripted_policy(name: str) -> Policy:
    """`nothing`, or an async function of an episode, as `FILE.py:NAME` or `MODULE:NAME`."""
    script = _nothing if name == "nothing" else _load(name)

    async def play(episode: AsyncEpisode, record: Record) -> None:
        try:
            await script(episode)
        except EpisodeOverError:
            if not episode.done:  # A step too many does not take back a score.
                raise

    return play


async def _nothing(episode: AsyncEpisode) -> None:
    """The floor that a task's score is measured from."""


def _load(name: str) -> Callable[[AsyncEpisode], Awaitable[object]]:
    place, _, function = name.rpartition(":")
    if not place:
        raise InvalidRequestError(f"--policy is nothing, FILE.py:NAME or MODULE:NAME, not {name!r}")
    is_file = place.endswith(".py")
    sys.path.append(os.path.dirname(os.path.abspath(place)) if is_file else os.getcwd())
    try:
        script = runpy.run_path(place).get(function) if is_file else pkgutil.resolve_name(name)
    except (OSError, ImportError, AttributeError, SyntaxError, ValueError) as error:
        raise InvalidRequestError(f"cannot load {name}: {error}") from None
    if not inspect.iscoroutinefunction(script):
        raise InvalidRequestError(f"{place} has no `async def {function}(episode)`")
    return script
