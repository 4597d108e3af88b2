"""A blocking client for /refactoring, in the style of Gym."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from typing import Any, Self

import httpx

from whetstone.actions import ActionLike
from whetstone.async_client import DEFAULT_TIMEOUT
from whetstone.compat.connections import Connections
from whetstone.compat.replies import Fields, StepResult
from whetstone.compat.session import Session
from whetstone.errors import InfrastructureError


@dataclass
class RefactorAction:
    """It is not checked here: a malformed one is answered with an observation."""

    action_type: str
    params: dict[str, Any] = field(default_factory=dict)


class RefactoringEnv:
    """An outage is retried for `timeout` seconds, and then raises InfrastructureError."""

    def __init__(
        self,
        base_url: str | None = None,
        scenario: str | None = None,
        *,
        token: str | None = None,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        self.scenario = scenario
        self._session = Session(base_url, "/refactoring", token, timeout)
        self._http = Connections(httpx.Client, self._session)

    @property
    def episode_id(self) -> str | None:
        return self._session.episode_id

    def reset(self, **options: Any) -> Fields:
        """The first observation, or with `episode_id` the latest of that episode."""
        if not options.keys() & {"task_id", "task_name", "scenario"}:
            options["task_id"] = self.scenario
        return self._play(self._session.reset_call(options)).observation

    def step(self, action: RefactorAction | ActionLike) -> StepResult:
        """Unpacks as `observation, reward, done, info`."""
        return self._play(self._session.step_call(action))

    def finish(self) -> StepResult:
        """Grades the episode as it stands, using no step."""
        return self._play(self._session.finish_call())

    def state(self) -> Fields:
        return self._send(self._session.state_call())

    def close(self) -> None:
        """Disconnects. The episode stays on the server."""
        self._http.own.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _play(self, call: dict[str, Any]) -> StepResult:
        return self._session.result(self._send(call))

    def _send(self, call: dict[str, Any]) -> Fields:
        began = time.monotonic()
        while True:
            try:
                return self._session.read(self._http.own.request(**call))
            except (httpx.TransportError, InfrastructureError) as error:
                time.sleep(self._session.pause_after(error, began))
