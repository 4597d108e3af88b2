"""What both clients send, and when they send it again. The waiting is left to them."""

from __future__ import annotations

import dataclasses
import hashlib
import json
import os
import random
import re
import ssl
import time
from typing import Any

import httpx

from whetstone import errors, limits
from whetstone.actions import ActionLike, action_to_json
from whetstone.compat.replies import Fields, StepResult
from whetstone.credentials import bearer
from whetstone.errors import CallerError, InfrastructureError, InvalidRequestError
from whetstone.v1.actions_pb2 import InvalidAction

DEFAULT_URL = "http://127.0.0.1:8000"

_CONNECT_SECONDS = 5.0
_PAUSE_SECONDS = (0.2, 1.0)
# JSON writes a control character in six bytes, so an action within its own limit may not fit.
_TOO_LARGE = InvalidAction(
    reason=f"The action is over {limits.MESSAGE_BYTES // limits.MIB} MiB as JSON. Send it in parts."
)


class Session:
    """One episode at a time, under one of the gateway's prefixes."""

    def __init__(
        self, base_url: str | None, prefix: str, token: str | None, timeout: float
    ) -> None:
        url = (base_url or os.environ.get("ENV_BASE_URL") or DEFAULT_URL).strip().rstrip("/")
        url = re.sub(r"^ws(s?)://", r"http\1://", url if "://" in url else f"http://{url}")
        if not url.startswith(("http://", "https://")):
            raise InvalidRequestError(f"base_url must look like {DEFAULT_URL}, not {url!r}")
        self._url = url.removesuffix("/ws").removesuffix(prefix) + prefix
        self._headers = {
            **dict(bearer(os.environ.get("WHETSTONE_TOKEN", "") if token is None else token)),
            # Keeps these resets from becoming the latest of a script that shares the token.
            "x-session-id": "whetstone.compat",
        }
        self._timeout = timeout
        self._reached = False
        self._step = 0
        self.episode_id: str | None = None

    def client_options(self) -> dict[str, Any]:
        authority = os.environ.get("WHETSTONE_TLS_CA")
        return {
            "base_url": self._url,
            "headers": self._headers,
            "timeout": httpx.Timeout(self._timeout, connect=_CONNECT_SECONDS),
            "verify": ssl.create_default_context(cafile=authority) if authority else True,
        }

    def reset_call(self, options: dict[str, Any]) -> dict[str, Any]:
        self.episode_id = None
        return _post("/reset", options)

    def step_call(self, action: Any) -> dict[str, Any]:
        if dataclasses.is_dataclass(action):
            action = vars(action)
        elif hasattr(action, "model_dump"):
            action = action.model_dump(mode="json")
        call = self._step_call(action)
        return call if len(call["content"]) <= limits.MESSAGE_BYTES else self._step_call(_TOO_LARGE)

    def _step_call(self, action: ActionLike) -> dict[str, Any]:
        body = {
            "episode_id": self._id(),
            "after_step": self._step,
            "action": action_to_json(action),
        }
        # The same action after the same step has the same id, so no retry runs it twice.
        request_id = hashlib.sha256(json.dumps(body).encode()).hexdigest()
        return _post("/step", {**body, "request_id": request_id})

    def finish_call(self) -> dict[str, Any]:
        return _post("/finish", {"episode_id": self._id()})

    def state_call(self) -> dict[str, Any]:
        return {"method": "GET", "url": "/state", "params": {"episode_id": self._id()}}

    def result(self, reply: Fields) -> StepResult:
        self.episode_id, self._step = reply.metadata.episode_id, reply.metadata.step
        return StepResult.of(reply)

    def read(self, response: httpx.Response) -> Fields:
        """The reply, or the exception that the SDK would have raised."""
        self._reached = True
        try:
            reply: Fields = response.json(object_hook=Fields)
            if response.is_success:
                return reply
            failure = getattr(errors, reply["error"]["type"])(reply["error"]["message"])
        except (ValueError, LookupError, TypeError, AttributeError):  # A proxy wrote this.
            passing = response.is_server_error or response.status_code == 429
            kind = InfrastructureError if passing else CallerError
            failure = kind(f"{response.url} answered {response.status_code}: {response.text:.200}")
        raise failure

    def pause_after(self, error: Exception, began: float) -> float:
        """How long to wait before trying again, unless the time for that is over."""
        patience = self._timeout if self._reached else min(self._timeout, _CONNECT_SECONDS)
        if time.monotonic() - began < patience:
            return random.SystemRandom().uniform(*_PAUSE_SECONDS)
        kind = type(error) if isinstance(error, InfrastructureError) else InfrastructureError
        hint = "" if self._reached else " Start a server with `whetstone serve`."
        raise kind(f"{self._url} gave no result in {patience:g} s ({error}).{hint}") from error

    def _id(self) -> str:
        if self.episode_id is None:
            raise InvalidRequestError("there is no episode yet: call reset() first")
        return self.episode_id


def _post(url: str, body: dict[str, Any]) -> dict[str, Any]:
    return {"method": "POST", "url": url, "content": json.dumps(body, ensure_ascii=False).encode()}
