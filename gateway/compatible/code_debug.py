"""/code-debug: bare actions, and a limit on an episode's time."""

from __future__ import annotations

import time

from fastapi import APIRouter

from gateway import playing
from gateway.callers import Calling
from gateway.compatible.common import BareAction, read_bare_action, tasks_of
from gateway.compatible.dialect import CompatibleDialect
from gateway.plain import Json
from gateway.routes import Outcome, add_reset_route, common_routes
from gateway.upstream import Caller
from whetstone.v1.episode_pb2 import EPISODE_STATUS_OPEN


class CodeDebug(CompatibleDialect):
    prefix = "/code-debug"
    description = "Correct a small program in five attempts."
    kinds = observations = ("debug",)
    folder = "debug/"


def routes(episode_seconds: float) -> APIRouter:
    dialect = CodeDebug()
    router = common_routes(dialect)
    add_reset_route(router, dialect)

    @router.post("/step", response_model=Outcome)
    async def step(
        caller: Calling,
        body: BareAction,
        episode_id: str | None = None,
        request_id: str | None = None,
    ) -> Json:
        """Takes `{fixed_code, explanation?}`. Once time is up, it ends the episode instead."""
        found, action = read_bare_action(dialect, caller, body, episode_id)
        if not await _time_is_up(caller, found, episode_seconds):
            return dialect.stepped(found, await playing.step(caller, found, action, request_id))
        result = await playing.finish(caller, found)
        result.truncated = True
        result.text = result.observation.debug.feedback = (
            f"The episode's {episode_seconds:g} s are over, so this attempt was not run."
        )
        return dialect.stepped(found, result)

    @router.get("/tasks")
    async def tasks(caller: Calling) -> Json:
        """Task ids by difficulty."""
        found = await tasks_of(caller, "debug")
        levels: Json = {"easy": [], "medium": [], "hard": []}
        for task in found:
            levels.setdefault(task.difficulty, []).append(dialect.short_id(task.id))
        return {**levels, "total": len(found)}

    return router


async def _time_is_up(caller: Caller, episode_id: str, seconds: float) -> bool:
    state = await playing.state(caller, episode_id)
    # An outage starts the clock again, or waiting it out would cost the agent its reward.
    began = max(state.created.ToMilliseconds() / 1000, caller.upstream.last_outage)
    return state.status == EPISODE_STATUS_OPEN and time.time() - began > seconds
