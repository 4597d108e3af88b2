"""A conversation in OpenAI's chat form as a Transcript, and back."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from whetstone import limits
from whetstone.errors import InvalidRequestError
from whetstone.v1.transcript_pb2 import ChatMessage, ToolCall, Transcript

ROLES = ("system", "developer", "user", "assistant", "tool")


def to_transcript(
    messages: Iterable[Any], model: str = "", tools: Sequence[Mapping[str, Any]] | None = None
) -> Transcript:
    """A message is a mapping, or an object with `model_dump` such as the `openai` client's."""
    transcript = Transcript(model=model, tools=json.dumps(tools) if tools else "")
    for index, message in enumerate(messages):
        try:
            transcript.messages.append(to_message(message))
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise InvalidRequestError(
                f"messages[{index}] is not in OpenAI's chat form: {error!r:.200}"
            ) from None
    return checked(transcript)


def checked(transcript: Transcript) -> Transcript:
    if transcript.ByteSize() > limits.TRANSCRIPT_BYTES:
        limit = limits.TRANSCRIPT_BYTES // limits.MIB
        raise InvalidRequestError(f"a transcript may have up to {limit} MiB")
    if not transcript.messages:
        raise InvalidRequestError("a transcript needs at least one message")
    for index, message in enumerate(transcript.messages):
        if message.role not in ROLES:
            raise InvalidRequestError(
                f"the role of messages[{index}] must be one of {', '.join(ROLES)},"
                f" not {message.role!r:.60}"
            )
    if not isinstance(_parsed(transcript.tools or "[]"), list):
        raise InvalidRequestError("a transcript's tools must be a JSON array")
    return transcript


def to_message(given: Any) -> ChatMessage:
    message = given.model_dump() if hasattr(given, "model_dump") else given
    content, usage = message.get("content") or "", message.get("usage") or {}
    reasoning = message.get("reasoning_content") or message.get("reasoning")
    return ChatMessage(
        role=message["role"],
        content=encodable(_text(content) or message.get("refusal") or ""),
        reasoning=encodable(_text(reasoning or "") or _thoughts(content)),
        tool_calls=[_call(call) for call in message.get("tool_calls") or ()],
        tool_call_id=encodable(message.get("tool_call_id") or ""),
        after_step=message.get("after_step"),
        prompt_tokens=usage.get("prompt_tokens"),
        completion_tokens=usage.get("completion_tokens"),
        finish_reason=message.get("finish_reason"),
    )


def _text(content: Any) -> str:
    if isinstance(content, str):
        return content
    if others := {part["type"] for part in content} - {"text", "thinking"}:
        raise ValueError(f"a part of type {min(others)} is not text")
    return "".join(part["text"] for part in content if part["type"] == "text")


def _thoughts(content: Any) -> str:
    parts = () if isinstance(content, str) else content
    return "".join(_text(part["thinking"]) for part in parts if part["type"] == "thinking")


def _call(call: Mapping[str, Any]) -> ToolCall:
    arguments = call["function"].get("arguments") or "{}"
    if not isinstance(arguments, str):
        arguments = json.dumps(arguments, ensure_ascii=False)
    return ToolCall(
        id=encodable(call.get("id") or ""),
        name=encodable(call["function"]["name"] or ""),
        arguments=encodable(arguments),
    )


def encodable(text: str) -> str:
    """JSON can carry half of a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def chat_message(message: ChatMessage, *, object_arguments: bool = False) -> dict[str, Any]:
    """With only the keys that chat templates read. Arguments that are no object stay text."""
    calls = []
    for call in message.tool_calls:
        parsed = _parsed(call.arguments) if object_arguments else None
        arguments = parsed if isinstance(parsed, dict) else call.arguments
        function = {"name": call.name, "arguments": arguments}
        calls.append({"id": call.id, "type": "function", "function": function})
    rest = {
        "reasoning_content": message.reasoning,
        "tool_calls": calls,
        "tool_call_id": message.tool_call_id,
    }
    return {"role": message.role, "content": message.content} | {k: v for k, v in rest.items() if v}


def _parsed(text: str) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return None
