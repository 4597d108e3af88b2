"""Keeps checking that new jails can start, since warm ones would hide that they cannot."""

from __future__ import annotations

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import suppress

from sandbox_service.jail.sandbox import Sandbox
from whetstone.errors import InfrastructureError

_USUAL_SECONDS = 30
_LEAST_SECONDS = 1
_FAILURES_BEFORE_EXIT = 10

_log = logging.getLogger(__name__)


class Checkups:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._due = asyncio.Event()

    def hurry(self) -> None:
        self._due.set()

    async def verdicts(self) -> AsyncIterator[bool]:
        """Whether a jail started, time after time. Raises once only a restart is left to try."""
        failures = 0
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._due.wait(), 0 if failures else _USUAL_SECONDS)
            self._due.clear()
            problem = await asyncio.to_thread(self._sandbox.problem)
            failures = failures + 1 if problem else 0
            if failures == 1:
                _log.error("no jail can start: %s", problem)
            if failures == _FAILURES_BEFORE_EXIT:
                raise InfrastructureError(f"no jail can start any more: {problem}")
            yield not problem
            await asyncio.sleep(_LEAST_SECONDS)
