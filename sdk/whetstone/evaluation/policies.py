"""Who plays: a model behind an endpoint, or a script. Neither has to finish the episode."""

from __future__ import annotations

import inspect
import json
import os
import pkgutil
import re
import runpy
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, TypeAlias

from whetstone.async_episode import AsyncEpisode
from whetstone.errors import EpisodeOverError, InvalidRequestError
from whetstone.evaluation.endpoint import Call, ContextFullError, Endpoint, Reply
from whetstone.evaluation.records import Record
from whetstone.tools import (
    action_from_call,
    find_action,
    opening_messages,
    parse_action,
    tool_schemas,
)

Policy: TypeAlias = Callable[[AsyncEpisode, Record], Awaitable[None]]


def model_policy(endpoint: Endpoint, *, text_actions: bool, thinking: bool = False) -> Policy:
    async def play(episode: AsyncEpisode, record: Record) -> None:
        messages = opening_messages(episode, text_actions=text_actions)
        tools = None if text_actions else tool_schemas(episode.kind)
        while not episode.done:
            record.steps = episode.last.step
            try:
                reply = await endpoint.complete(messages, tools, record)
            except ContextFullError:
                # Dropping these would leave out the rollouts in which the model got lost.
                if not episode.last.step:
                    raise
                record.ending = "context_full"
                return
            # The chat template is the server's, so a reply that was cut may have been all thought.
            cut = reply.cut_short
            told = {"thinking": (thinking or cut) and not reply.has_reasoning, "cut": cut}
            if reply.calls:
                messages += await _answer_calls(episode, reply, thinking=told["thinking"])
            elif text_actions or find_action(reply.text, episode.kind, **told):
                result = await episode.step(parse_action(reply.text, episode.kind, **told))
                messages.append({"role": "assistant", "content": reply.text or "(nothing)"})
                messages.append({"role": "user", "content": result.text})
            else:
                return

    return play


async def _answer_calls(
    episode: AsyncEpisode, reply: Reply, *, thinking: bool
) -> list[dict[str, Any]]:
    # A server finds calls within unfinished thoughts too, and closes one that was cut off.
    all_thought = thinking and bool(reply.text.strip()) and "</think>" not in reply.text
    calls = [_echo(call) for call in reply.calls]
    messages = [{"role": "assistant", "content": reply.text, "tool_calls": calls}]
    for call in reply.calls:
        if not episode.done:
            cut = reply.cut_short and (all_thought or call is reply.calls[-1])
            result = await episode.step(action_from_call(call.name, call.arguments, cut=cut))
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result.text})
    return messages


def _echo(call: Call) -> dict[str, Any]:
    """Servers refuse a history with a malformed call, which would let a model void its score."""
    arguments = "{}"
    with suppress(ValueError, RecursionError):
        if isinstance(json.loads(call.arguments), dict):
            arguments = call.arguments
    name = call.name if re.fullmatch(r"[\w-]{1,64}", call.name, re.ASCII) else "invalid"
    return {"id": call.id, "type": "function", "function": {"name": name, "arguments": arguments}}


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
