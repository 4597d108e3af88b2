"""What every adapter needs of an episode: it ends in its final score, or in no score at all."""

from __future__ import annotations

import asyncio
import functools
import logging
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeVar

from whetstone.actions import ActionLike
from whetstone.async_client import DEFAULT_ADDRESS, DEFAULT_TIMEOUT
from whetstone.client import Client, Episode
from whetstone.errors import (
    BrokenTaskError,
    EpisodeOverError,
    InfrastructureError,
    InvalidRequestError,
    WhetstoneError,
)

Value = TypeVar("Value")

OVER = "The episode is over. Call no more tools."
NOT_THE_AGENTS_FAULT = (InfrastructureError, BrokenTaskError, EpisodeOverError)
_THREADS = 512
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Options:
    """Plain data, because trainers pass it between processes."""

    address: str = DEFAULT_ADDRESS
    timeout: float = DEFAULT_TIMEOUT
    run: str | None = None
    max_steps: int | None = None
    max_text_chars: int | None = None
    tool_set: str | None = None

    @property
    def client(self) -> Client:
        """This process's connection. Rollouts share it, so a forgotten one holds nothing open."""
        return _client(os.getpid(), self.address, self.timeout)


@functools.cache
def _client(process: int, address: str, timeout: float) -> Client:
    return Client(address, timeout=timeout)


@functools.cache
def _threads(process: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(_THREADS, "whetstone")


async def in_thread(function: Callable[..., Value], *arguments: object) -> Value:
    """Serves any event loop. `asyncio.to_thread` would allow only 32 steps at once, or fewer."""
    loop = asyncio.get_running_loop()
    return await loop.run_in_executor(_threads(os.getpid()), function, *arguments)


class Rollout:
    """One episode for a trainer. An outage never raises here: it ends the rollout, in `error`."""

    def __init__(self, options: Options, task_id: str) -> None:
        if not task_id:
            raise InvalidRequestError("the row has no task_id: make rows with task_rows()")
        self.task_id = task_id
        self.error: WhetstoneError | None = None
        self._episode: Episode | None = None
        self._episode = self._attempt(
            lambda: options.client.reset(
                task_id,
                seed=0,
                run=options.run,
                max_steps=options.max_steps,
                max_text_chars=options.max_text_chars,
                tool_set=options.tool_set,
            )
        )

    @property
    def episode(self) -> Episode:
        """The episode, or else the error that ended it, for a trainer that masks by exception."""
        if self.error:
            raise self.error
        assert self._episode
        return self._episode

    @property
    def done(self) -> bool:
        return self.error is not None or self.episode.done

    def step(self, action: ActionLike) -> str:
        """What to show the model."""
        result = None if self.done else self._attempt(lambda: self.episode.step(action))
        return result.text if result else OVER

    def finish(self) -> float | None:
        """The final score, grading the episode if it is still open. None means: mask it."""
        if not self.done:
            self._attempt(self.episode.finish)
        return None if self.error else self.episode.last.score

    def abandon(self) -> None:
        """Closes an open episode without a score. After an outage it is left to expire."""
        if not self.done:
            self._attempt(self.episode.close)

    def _attempt(self, call: Callable[[], Value]) -> Value | None:
        try:
            return call()
        except NOT_THE_AGENTS_FAULT as error:
            _log.warning("A rollout of %s has no score: %s", self.task_id, error)
            self.error = error
            return None
