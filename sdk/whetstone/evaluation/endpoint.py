"""An OpenAI-compatible endpoint. Its client does the retrying, and hooks count what went wrong."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import openai
from pydantic import HttpUrl

from whetstone.errors import InvalidRequestError, WhetstoneError
from whetstone.evaluation.records import Record

# There is no common code for this, so these are the servers' own words.
_CONTEXT_FULL = re.compile(
    r"context[ _](length|size|window)|maximum (model|context|allowed) length|prompt is too long"
    r"|max_new_tokens` must be <=",
    re.IGNORECASE,
)
# These would recur in every rollout, so they stop the run.
_ADVICE = {
    401: "Check OPENAI_API_KEY or HF_TOKEN.",
    402: "Add credit, and run it again to resume.",
    403: "Check that the key may use this model.",
    404: "Check --model, and that --base-url ends where /chat/completions would begin.",
}
_UNREADABLE_TRIES = 3
_asking: ContextVar[Record] = ContextVar("asking")


class EndpointError(WhetstoneError):
    """The endpoint gave no completion, so the rollout has no score."""


class ContextFullError(EndpointError):
    """The conversation no longer fits the model."""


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
            body = await self._post(messages, tools)
            # Some gateways report a failure upstream with status 200.
            with suppress(ValueError, LookupError, TypeError, AttributeError):
                return _read(json.loads(body), record)
            record.endpoint_failures += 1
        raise EndpointError(f"the endpoint's answer is not a chat completion: {body!a:.200}")

    async def _post(self, messages: list[Any], tools: list[Any] | None) -> str:
        try:
            response = await self._client.chat.completions.with_raw_response.create(
                model=self._request["model"],
                messages=messages,
                extra_body=self._request | ({"tools": tools} if tools else {}),
            )
        except openai.APIStatusError as error:
            said = f"the endpoint answered {error.status_code}: {error.body!a:.400}"
            if error.status_code in _ADVICE or error.code == "insufficient_quota":
                advice = _ADVICE.get(error.status_code, _ADVICE[402])
                raise InvalidRequestError(f"{said}. {advice}") from None
            full = error.status_code != 429 and _CONTEXT_FULL.search(str(error.body))
            raise (ContextFullError if full else EndpointError)(said) from None
        except openai.APIError as error:
            raise EndpointError(f"the endpoint did not answer: {error}") from None
        return response.text

    async def close(self) -> None:
        await self._client.close()


def _read(completion: dict[str, Any], record: Record) -> Reply:
    choice = completion["choices"][0]
    if choice.get("finish_reason") in ("error", "abort"):
        raise ValueError("the server gave up part of the way through")
    message, usage = choice["message"], completion.get("usage") or {}
    text = message.get("content") or ""
    if not isinstance(text, str):
        text = "".join(part["text"] for part in text if part["type"] == "text")
    calls = []
    for index, call in enumerate(message.get("tool_calls") or ()):
        arguments = call["function"].get("arguments") or "{}"
        calls.append(
            Call(
                _sendable(call.get("id") or f"call{record.steps + index:05}"),
                _sendable(call["function"]["name"] or ""),
                _sendable(arguments if isinstance(arguments, str) else json.dumps(arguments)),
            )
        )
    record.prompt_tokens += usage.get("prompt_tokens") or 0
    record.completion_tokens += usage.get("completion_tokens") or 0
    has_reasoning = bool(message.get("reasoning_content") or message.get("reasoning"))
    return Reply(_sendable(text), calls, choice.get("finish_reason") == "length", has_reasoning)


def _sendable(text: str) -> str:
    """JSON can carry half of a surrogate pair, which the next request could not encode."""
    return text.encode(errors="replace").decode()


async def _count_request(request: object) -> None:
    # A request that is never answered reaches no other hook, so each has failed until it is.
    if record := _asking.get(None):
        record.endpoint_failures += 1


async def _count_response(response: Any) -> None:
    if (record := _asking.get(None)) and response.status_code < 500:
        await response.aread()
        limited = response.status_code == 429
        record.rate_limits += limited
        if limited or response.status_code < 400 or _CONTEXT_FULL.search(response.text):
            record.endpoint_failures -= 1
