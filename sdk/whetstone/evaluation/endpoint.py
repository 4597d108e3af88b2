"""An OpenAI-compatible endpoint. Its client does the retrying, and hooks count what went wrong."""

from __future__ import annotations

import json
from collections.abc import Mapping
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import openai
from pydantic import HttpUrl

from whetstone.errors import InvalidRequestError, WhetstoneError
from whetstone.evaluation import providers
from whetstone.evaluation.records import Record
from whetstone.transcripts import encodable, to_message

# These would recur in every rollout, so they stop the run.
_ADVICE = {
    401: "Check OPENAI_API_KEY or HF_TOKEN.",
    402: "Add credit, and run it again to resume.",
    403: "Check that the key may use this model.",
    404: "Check --model, and that --base-url ends where /chat/completions would begin.",
}
_UNREADABLE_TRIES = 3
_MESSAGE_FIELDS = {"role", "content", "tool_calls", "tool_call_id"}
_asking: ContextVar[Record] = ContextVar("asking")


class EndpointError(WhetstoneError):
    """The endpoint gave no completion, so the rollout has no score."""


class ContextFullError(EndpointError):
    """The conversation no longer fits the model."""


class FilteredError(EndpointError):
    """The provider's content filter stopped the request or the reply."""


@dataclass(frozen=True)
class Call:
    id: str
    name: str
    arguments: str


@dataclass(frozen=True)
class Reply:
    text: str
    calls: list[Call]
    cut_short: bool
    has_reasoning: bool = False
    """Whether the server took the thoughts out of `text`, and returned them apart."""
    message: dict[str, Any] = field(default_factory=dict)
    """As the server gave it, less its nulls. Providers want their own fields back."""
    usage: dict[str, Any] = field(default_factory=dict)
    finish_reason: str = ""
    malformed: bool = False
    """The server could not read the model's call, and returned none."""


def checked_url(base_url: str | None) -> str:
    try:
        return str(HttpUrl(base_url or ""))
    except ValueError:
        raise InvalidRequestError(
            "give --base-url (or set API_BASE_URL) as a URL such as http://127.0.0.1:8080/v1"
        ) from None


def api_key(base_url: str, environment: Mapping[str, str]) -> str:
    """With both keys set, Hugging Face's goes only to its own hosts."""
    names = ["OPENAI_API_KEY", "HF_TOKEN"]
    host = f".{urlsplit(base_url).hostname}"
    if host.endswith((".huggingface.co", ".huggingface.cloud", ".hf.space")):
        names.reverse()
    for name in names:
        if key := environment.get(name, "").strip():
            if not (key.isascii() and key.isprintable()):  # The client's own error would quote it.
                raise InvalidRequestError(f"{name} has a line break or a character outside ASCII")
            return key
    return "none"


class Endpoint:
    def __init__(
        self, base_url: str, key: str, request: dict[str, Any], *, retries: int, timeout: float
    ) -> None:
        """`request` holds the fields that every request has, `model` among them."""
        self._request = request
        self._refused: frozenset[str] = frozenset()
        hooks = {"request": [_count_request], "response": [_count_response]}
        self._client = openai.AsyncOpenAI(
            base_url=base_url,
            api_key=key,
            max_retries=retries,
            timeout=timeout,
            http_client=openai.DefaultAsyncHttpxClient(event_hooks=hooks),  # type: ignore[arg-type]
        )

    async def check(self) -> None:
        """Refuses a wrong address at once. Any answer will do: not every server lists models."""
        try:
            await self._client.with_options(max_retries=1, timeout=20).get("/models", cast_to=bytes)
        except (openai.APIStatusError, openai.APITimeoutError):
            pass
        except openai.APIConnectionError as error:
            host = self._client.base_url.netloc.decode()
            raise EndpointError(f"no model server answers at {host}: {error.__cause__}") from None

    async def complete(
        self, messages: list[dict[str, Any]], tools: list[dict[str, Any]] | None, record: Record
    ) -> Reply:
        """The model's next reply. Its tokens and the failures on the way go into `record`."""
        _asking.set(record)
        for _ in range(_UNREADABLE_TRIES):
            try:
                body = await self._post(messages, tools, record)
            except openai.APIStatusError as error:
                return _read_refusal(error, record)
            except openai.APIError as error:
                raise EndpointError(f"the endpoint did not answer: {error}") from None
            fault = f"the endpoint's answer is not a chat completion: {body!a:.200}"
            # Some gateways report a failure upstream with status 200.
            with suppress(ValueError, LookupError, TypeError, AttributeError):
                completion = json.loads(encodable(json.dumps(json.loads(body), ensure_ascii=False)))
                reason = completion["choices"][0].get("finish_reason")
                if providers.finish_of(reason) != "failed":
                    return _read(completion, record)
                fault = f"the endpoint ended the reply with finish_reason {reason!a:.100}"
            record.endpoint_failures += 1
        raise EndpointError(fault)

    async def _post(self, messages: list[Any], tools: list[Any] | None, record: Record) -> str:
        """Some servers refuse `max_tokens`, or a field of their own replies. That is remembered."""
        while True:
            refused = self._refused
            sent: list[Any] = [{k: v for k, v in m.items() if k not in refused} for m in messages]
            fields = self._request | ({"tools": tools} if tools else {})
            if "max_tokens" in refused:
                fields["max_completion_tokens"] = fields.pop("max_tokens")
            try:
                response = await self._client.chat.completions.with_raw_response.create(
                    model=self._request["model"], messages=sent, extra_body=fields
                )
            except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
                optional = {name for message in sent for name in message} - _MESSAGE_FIELDS
                optional |= fields.keys() & {"max_tokens"}
                said = error.response.text
                named = {name for name in optional if providers.refuses_field(said, name)}
                if not named or providers.says_context_is_full(said):
                    raise
                self._refused |= named
                record.endpoint_failures -= 1
            else:
                return response.text

    async def close(self) -> None:
        await self._client.close()


def _read_refusal(error: openai.APIStatusError, record: Record) -> Reply:
    """Raises, unless the fault is in the model's call: Groq answers that with status 400."""
    said = f"the endpoint answered {error.status_code}: {error.body!a:.400}"
    if error.status_code in _ADVICE or error.code == "insufficient_quota":
        advice = _ADVICE.get(error.status_code, _ADVICE[402])
        raise InvalidRequestError(f"{said}. {advice}") from None
    if error.code == "tool_use_failed" and isinstance(error.body, dict):
        record.endpoint_failures -= 1
        text = encodable(str(error.body.get("failed_generation") or ""))
        message = {"role": "assistant", "content": text}
        return Reply(text, [], False, message=message, finish_reason=error.code, malformed=True)
    if error.code == "content_filter":
        raise FilteredError(said) from None
    if error.status_code != 429 and providers.says_context_is_full(str(error.body)):
        record.endpoint_failures -= 1
        raise ContextFullError(said) from None
    raise EndpointError(said) from None


def _read(completion: dict[str, Any], record: Record) -> Reply:
    choice, usage = completion["choices"][0], completion.get("usage") or {}
    reason = choice.get("finish_reason") or ""
    if (finish := providers.finish_of(reason)) == "filtered":
        raise FilteredError(f"the endpoint ended the reply with finish_reason {reason!a:.100}")
    given = choice.get("message") or {} if finish == "malformed" else choice["message"]
    message = {name: value for name, value in given.items() if value not in (None, [])}
    message["role"] = "assistant"
    for index, call in enumerate(message.get("tool_calls", ())):
        call["id"] = call.get("id") or f"call{record.steps + index:05}"
    said = to_message(message | {"usage": usage})
    record.prompt_tokens += said.prompt_tokens
    record.completion_tokens += said.completion_tokens
    return Reply(
        said.content,
        [Call(call.id, call.name, call.arguments) for call in said.tool_calls],
        cut_short=finish == "cut",
        has_reasoning=bool(said.reasoning),
        message=message,
        usage=usage,
        finish_reason=reason,
        malformed=finish == "malformed",
    )


async def _count_request(request: object) -> None:
    # A request that is never answered reaches no other hook, so each has failed until it is.
    if record := _asking.get(None):
        record.endpoint_failures += 1


async def _count_response(response: Any) -> None:
    if (record := _asking.get(None)) and response.status_code < 500:
        limited = response.status_code == 429
        record.rate_limits += limited
        if limited or response.status_code < 400:
            record.endpoint_failures -= 1
