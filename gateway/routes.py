"""OpenEnv's HTTP routes, for the root or a prefix."""

from __future__ import annotations

from importlib.metadata import version
from typing import Annotated, Any

from fastapi import APIRouter, Body, Request, Response, WebSocket
from pydantic import BaseModel, ConfigDict, Field

from gateway import playing
from gateway.callers import Calling
from gateway.dialect import NO_STATE, Dialect
from gateway.plain import Json
from gateway.playing import ResetOptions
from gateway.sockets import Conversation
from whetstone.actions import to_action
from whetstone.extras import DISTRIBUTION

VERSION = version(DISTRIBUTION)


class EpisodeBody(BaseModel):
    episode_id: str | None = None


class StepBody(EpisodeBody):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"episode_id": "", "action": {"action_type": "submit", "params": {}}}]
        }
    )

    action: Any = Field(description="See /schema. A malformed one is answered with an observation.")
    request_id: str | None = Field(None, description="A repeat gets the first reply.")
    after_step: int | None = Field(None, description="Refuse unless this many steps are used.")


class Outcome(BaseModel):
    observation: Json
    reward: float
    done: bool
    metadata: Json


def common_routes(dialect: Dialect) -> APIRouter:
    """All that does not depend on how a reset and a step are written."""
    router = APIRouter(prefix=dialect.prefix, tags=[dialect.prefix or "OpenEnv"])
    schemas = dialect.schemas()

    @router.get("/state")
    async def state(caller: Calling, episode_id: str | None = None) -> Json:
        """The episode's record."""
        found = episode_id or dialect.latest(caller)
        return dialect.state(await playing.state(caller, found)) if found else NO_STATE

    @router.post("/finish", response_model=Outcome)
    async def finish(
        caller: Calling,
        body: Annotated[EpisodeBody, Body(default_factory=EpisodeBody)],
        episode_id: str | None = None,
    ) -> Json:
        """Grades the episode as it stands, using no step. Call it when a model stops acting."""
        found = dialect.episode_id(caller, body.episode_id or episode_id)
        return dialect.stepped(found, await playing.finish(caller, found))

    @router.get("/health")
    async def health(request: Request, response: Response) -> Json:
        """Whether the env service, the graders and the sandboxes can do their work."""
        if await request.app.state.upstream.is_healthy():
            return {"status": "healthy"}
        response.status_code = 503
        return {"status": "unhealthy"}

    @router.get("/metadata")
    async def metadata() -> Json:
        name = "whetstone" + dialect.prefix
        return {"name": name, "description": dialect.description, "version": VERSION}

    @router.get("/schema")
    async def schema() -> Json:
        """JSON schemas of actions, observations and the state."""
        return schemas

    @router.websocket("/ws")
    async def converse(socket: WebSocket, caller: Calling) -> None:
        await Conversation(dialect, caller, socket.app.state.sessions).run(socket)

    return router


def add_reset_route(router: APIRouter, dialect: Dialect) -> None:
    @router.post("/reset", response_model=Outcome)
    async def reset(
        caller: Calling, options: Annotated[ResetOptions, Body(default_factory=ResetOptions)]
    ) -> Json:
        """Starts an episode, whose id is in `metadata`, or with `episode_id` resumes one."""
        return dialect.started(await dialect.reset(caller, options))


def openenv_routes(dialect: Dialect) -> APIRouter:
    router = common_routes(dialect)
    add_reset_route(router, dialect)

    @router.post("/step", response_model=Outcome)
    async def step(caller: Calling, body: StepBody, episode_id: str | None = None) -> Json:
        """Takes one action."""
        found = dialect.episode_id(caller, body.episode_id or episode_id)
        action = to_action(body.action)
        result = await playing.step(caller, found, action, body.request_id, body.after_step)
        return dialect.stepped(found, result)

    return router
