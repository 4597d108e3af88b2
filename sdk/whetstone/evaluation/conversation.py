"""A model's conversation about one episode: as it is sent back, and as it was really said."""

from __future__ import annotations

import json
import logging
import re
from contextlib import suppress
from typing import Any

from whetstone.async_episode import AsyncEpisode
from whetstone.errors import InfrastructureError, InvalidRequestError
from whetstone.evaluation.endpoint import Call, ContextFullError, Endpoint, Reply
from whetstone.evaluation.records import Record
from whetstone.tools import (
    action_from_call,
    find_action,
    opening_messages,
    parse_action,
    tool_schemas,
)
from whetstone.v1.actions_pb2 import Action, InvalidAction

_UNREAD_CALL = "The tool call could not be read. Call one of the tools, with its arguments as JSON."
_NOT_RUN = "Not run: the episode is over."

_log = logging.getLogger(__name__)


class Conversation:
    def __init__(self, episode: AsyncEpisode, *, text_actions: bool, thinking: bool) -> None:
        self._episode = episode
        self._thinking = thinking
        self._tools = (
            None if text_actions else tool_schemas(episode.kind, tool_set=episode.tool_set)
        )
        self._sent = opening_messages(episode, text_actions=text_actions)
        self._said = list(self._sent)

    async def play(self, endpoint: Endpoint, record: Record) -> None:
        while not self._episode.done:
            record.steps = self._episode.last.step
            try:
                reply = await endpoint.complete(self._sent, self._tools, record)
            except ContextFullError:
                # Dropping these would leave out the rollouts in which the model got lost.
                if not record.steps:
                    raise
                record.ending = "context_full"
                return
            facts = {"usage": reply.usage, "finish_reason": reply.finish_reason}
            self._said.append(reply.message | facts | {"after_step": record.steps})
            if not (answers := await self._answer(reply)):
                return
            self._sent += [_echo(reply), *answers]
            self._said += answers

    async def keep(self, model: str) -> None:
        """A score that has been earned is not given up for want of its transcript."""
        try:
            await self._episode.attach_transcript(self._said, model=model, tools=self._tools)
        except (InvalidRequestError, InfrastructureError) as error:
            if isinstance(error, InfrastructureError) and not self._episode.done:
                raise
            _log.warning("Episode %s has no transcript: %s", self._episode.id, error)

    async def _answer(self, reply: Reply) -> list[dict[str, Any]]:
        """Nothing, if the model has stopped acting."""
        # The chat template is the server's, so a reply that was cut may have been all thought.
        cut, kind = reply.cut_short, self._episode.kind
        told = {"thinking": (self._thinking or cut) and not reply.has_reasoning, "cut": cut}
        if reply.calls:
            return await self._answer_calls(reply, thinking=told["thinking"])
        if reply.malformed and self._tools:
            action = Action(invalid=InvalidAction(excerpt=reply.text[:200], reason=_UNREAD_CALL))
        elif not self._tools or find_action(reply.text, kind, **told):
            action = parse_action(reply.text, kind, **told)
        else:
            return []
        return [{"role": "user", "content": (await self._episode.step(action)).text}]

    async def _answer_calls(self, reply: Reply, *, thinking: bool) -> list[dict[str, Any]]:
        # A server finds calls within unfinished thoughts too, and closes one that was cut off.
        all_thought = thinking and bool(reply.text.strip()) and "</think>" not in reply.text
        answers = []
        for call in reply.calls:
            cut = reply.cut_short and (all_thought or call is reply.calls[-1])
            action = action_from_call(call.name, call.arguments, cut=cut)
            text = _NOT_RUN if self._episode.done else (await self._episode.step(action)).text
            answers.append({"role": "tool", "tool_call_id": call.id, "content": text})
        return answers


def _echo(reply: Reply) -> dict[str, Any]:
    """The whole message, changed only where a server would refuse it and so void the score."""
    content = reply.message.get("content") or reply.text
    if not reply.calls:
        return reply.message | {"content": content or "(nothing)"}
    pairs = zip(reply.message["tool_calls"], reply.calls, strict=True)
    calls = [given | {"type": "function", "function": _well_formed(call)} for given, call in pairs]
    return reply.message | {"content": content, "tool_calls": calls}


def _well_formed(call: Call) -> dict[str, str]:
    arguments = "{}"
    with suppress(ValueError, RecursionError):
        if isinstance(json.loads(call.arguments), dict):
            arguments = call.arguments
    name = call.name if re.fullmatch(r"[\w-]{1,64}", call.name, re.ASCII) else "invalid"
    return {"name": name, "arguments": arguments}
