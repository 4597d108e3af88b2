"""/code-review: bare observations and actions, itemised rewards, and a grader route."""

from __future__ import annotations

from statistics import fmean
from typing import Annotated

from fastapi import APIRouter, Body

from gateway import playing
from gateway.callers import Calling
from gateway.compatible.common import BareAction, read_bare_action, tasks_of
from gateway.compatible.dialect import CompatibleDialect
from gateway.dialect import tools_of
from gateway.plain import Json
from gateway.playing import ResetOptions
from gateway.routes import common_routes
from gateway.upstream import Caller
from whetstone.errors import InvalidRequestError
from whetstone.requests import build
from whetstone.transport import new_request_id
from whetstone.v1 import env_pb2
from whetstone.v1.episode_pb2 import EPISODE_STATUS_FINISHED, EpisodeState, StepResult

PREVIEWS_RUN = "code-review-previews"
EVAL_RUNS = "eval/"


class CodeReview(CompatibleDialect):
    prefix = "/code-review"
    description = "Review pull requests: flag their faults, route them and give verdicts."
    kinds = observations = ("review",)
    folder = "review/"
    default_task = "bug_detection"

    def state(self, state: EpisodeState) -> Json:
        return {**super().state(state), "task": self.short_id(state.task_id)}


def routes() -> APIRouter:
    dialect = CodeReview()
    router = common_routes(dialect)

    @router.post("/reset")
    async def reset(
        caller: Calling,
        options: Annotated[ResetOptions, Body(default_factory=ResetOptions)],
        task: str | None = None,
    ) -> Json:
        """Returns the observation itself, with `episode_id` added."""
        options.task_id = task or options.task_id
        episode = await dialect.reset(caller, options)
        return {**dialect.observation(episode.last), "episode_id": episode.state.episode_id}

    @router.post("/step")
    async def step(
        caller: Calling,
        body: BareAction,
        episode_id: str | None = None,
        request_id: str | None = None,
    ) -> Json:
        """Returns `{observation, reward: {value, components, explanation}, done, info}`."""
        found, action = read_bare_action(dialect, caller, body, episode_id)
        result = await playing.step(caller, found, action, request_id)
        return {
            "observation": dialect.observation(result),
            "reward": _itemised(result),
            "done": result.done,
            "info": dialect.metadata(found, result),
        }

    @router.get("/grader")
    async def grader(caller: Calling, episode_id: str | None = None) -> Json:
        """The classic grade of the review so far. An open episode stays open."""
        state = await playing.state(caller, dialect.episode_id(caller, episode_id))
        if state.kind not in dialect.kinds:
            raise InvalidRequestError(f"this route grades reviews, and {state.task_id} is not one")
        grade = (await _as_if_finished(caller, state)).classic_final
        task = dialect.short_id(state.task_id)
        return {"score": grade.value, "breakdown": dict(grade.components), "task": task}

    @router.get("/tasks")
    async def tasks(caller: Calling) -> Json:
        """The review tasks, and the actions that they take."""
        listed = [
            {
                "id": dialect.short_id(task.id),
                "name": task.name,
                "description": task.description,
                "objective": task.description,
                "difficulty": task.difficulty,
                "max_steps": task.max_steps,
            }
            for task in await tasks_of(caller, "review")
        ]
        types = [
            {"type": t["name"], "description": t["description"]} for t in tools_of(("review",))
        ]
        return {
            "tasks": listed,
            "action_schema": dialect.schemas()["action"],
            "action_types": types,
        }

    @router.get("/baseline")
    async def baseline(caller: Calling, run: str | None = None) -> Json:
        """Stored mean scores of `run`, by default of the newest `whetstone eval` of reviews."""
        for name in [run] if run is not None else await _eval_runs(caller):
            request = build(env_pb2.GetAnalyticsRequest, run=name, kind="review")
            summaries = (await caller.call("GetAnalytics", request)).analytics.tasks
            scores = {
                dialect.short_id(task.task_id): task.summary.mean_score
                for task in summaries
                if task.summary.scored
            }
            if scores:
                return {"baseline_scores": scores, "average": fmean(scores.values()), "run": name}
        note = "No results are stored. Run `whetstone eval --kind review` against this server."
        return {"baseline_scores": {}, "average": None, "run": run, "note": note}

    return router


def _itemised(result: StepResult) -> Json:
    # Outside classic mode, the reward comes from the score.
    source = result.classic if result.classic.value == result.reward else result.score
    return {
        "value": result.reward,
        "components": dict(source.components),
        "explanation": source.reason,
    }


async def _as_if_finished(caller: Caller, state: EpisodeState) -> StepResult:
    if state.status == EPISODE_STATUS_FINISHED:
        return await playing.finish(caller, state.episode_id)
    # In a run of its own, the copy counts in none of the episode's scores or curricula.
    request = env_pb2.ForkRequest(
        request_id=new_request_id(), episode_id=state.episode_id, run=PREVIEWS_RUN
    )
    copy = (await caller.call("Fork", request)).episode
    return await playing.finish(caller, copy.state.episode_id)


async def _eval_runs(caller: Caller) -> list[str]:
    runs = (await caller.call("ListRuns", env_pb2.ListRunsRequest())).runs
    return [run.name for run in runs if run.name.startswith(EVAL_RUNS) and run.scored]
