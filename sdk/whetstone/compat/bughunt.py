"""An async client for /bughunt, with a method for each action."""

from __future__ import annotations

import asyncio
import time
from dataclasses import dataclass
from typing import Any, Self

import httpx

from whetstone.actions import ActionLike
from whetstone.async_client import DEFAULT_TIMEOUT
from whetstone.compat.connections import Connections
from whetstone.compat.replies import Fields, StepResult
from whetstone.compat.session import Session
from whetstone.errors import InfrastructureError


@dataclass
class BugHuntAction:
    action_type: str
    function_name: str | None = None
    test_id: str | None = None
    new_code: str | None = None


class BugHuntEnv:
    """An outage is retried for `timeout` seconds, and then raises InfrastructureError."""

    def __init__(
        self,
        base_url: str | None = None,
        *,
        token: str | None = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        self._session = Session(base_url, "/bughunt", token, timeout)
        self._http = Connections(httpx.AsyncClient, self._session)

    @property
    def episode_id(self) -> str | None:
        return self._session.episode_id

    async def reset(self, task_id: str | None = None, **options: Any) -> StepResult:
        """Starts a task, by default `easy`, or with `episode_id` resumes an episode."""
        return await self._play(self._session.reset_call({"task_id": task_id, **options}))

    async def step(self, action: BugHuntAction | ActionLike) -> StepResult:
        return await self._play(self._session.step_call(action))

    async def inspect_function(self, function_name: str) -> StepResult:
        return await self.step(BugHuntAction("inspect_function", function_name))

    async def run_test(self, test_id: str) -> StepResult:
        return await self.step(BugHuntAction("run_test", test_id=test_id))

    async def propose_fix(self, function_name: str, new_code: str) -> StepResult:
        return await self.step(BugHuntAction("propose_fix", function_name, new_code=new_code))

    async def submit(self) -> StepResult:
        return await self.step(BugHuntAction("submit"))

    async def finish(self) -> StepResult:
        """Grades the episode as it stands, using no operation."""
        return await self._play(self._session.finish_call())

    async def state(self) -> Fields:
        return await self._send(self._session.state_call())

    async def close(self) -> None:
        """Disconnects. The episode stays on the server."""
        await self._http.own.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()

    async def _play(self, call: dict[str, Any]) -> StepResult:
        return self._session.result(await self._send(call))

    async def _send(self, call: dict[str, Any]) -> Fields:
        began = time.monotonic()
        while True:
            try:
                return self._session.read(await self._http.own.request(**call))
            except (httpx.TransportError, InfrastructureError) as error:
                await asyncio.sleep(self._session.pause_after(error, began))
